import graphlib

import grimp


def test_no_file_imports_itself_by_way_of_others():
    graph = grimp.build_graph("rademacher", "analysis", "experiment", "stimuli", "plumbing", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    order = list(graphlib.TopologicalSorter(imports).static_order())
    assert order.index("stimuli.domain") < order.index("analysis.analyze")
