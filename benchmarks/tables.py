"""Reading other people's tables: how fast a long one is, and how often an encoding is guessed rightly."""

import csv
import random
import tempfile
import time
from pathlib import Path

import chardet

from analysis import registry
from benchmarks.result import Result
from plumbing.decoding import decode
from plumbing.errors import UserError

ROWS = 200_000
LISTS_A_LANGUAGE = 20

_WESTERN = (
    "Glück Ärger Tür süß Blüte Übel Größe Lärm fröhlich Müll Liebe Krieg Sonne Angst",
    "été fête colère amitié détresse cœur maître goût fléau succès amour guerre soleil peur",
    "cariño corazón pasión daño traición alegría sueño pánico música engaño amor guerra sol miedo",
    "paixão coração ódio família doença prisão vitória irmã ameaça céu amor guerra sol medo",
    "kærlighed glæde død håb søvn skræk ære nød blå trøst ven krig sol sorg",
)
_OTHERS = (
    ("cp1250", "miłość radość słońce przyjaźń ból złość śmierć żal święto klęska wojna dom strach pokój"),
    ("cp1250", "láska štěstí přítel válka hněv úsměv křivda naděje žal vítěz smrt dar strach klid"),
    ("cp1251", "любовь радость солнце война боль друг страх надежда горе победа смерть мир гнев смех"),
    ("cp1253", "αγάπη χαρά ήλιος πόλεμος πόνος φίλος φόβος ελπίδα λύπη νίκη θάνατος ειρήνη θυμός γέλιο"),
    ("cp1254", "aşk sevinç güneş savaş acı ölüm barış öfke kaygı başarı dost korku umut zafer"),
    ("cp1255", "אהבה שמחה שמש מלחמה כאב חבר פחד תקווה צער ניצחון מוות שלום כעס צחוק"),
    ("cp1256", "حب فرح شمس حرب ألم صديق خوف أمل حزن نصر موت سلام غضب ضحك"),
    ("gbk", "爱情 快乐 阳光 战争 痛苦 朋友 恐惧 希望 悲伤 胜利 死亡 和平 愤怒 微笑"),
    ("cp932", "愛情 喜び 太陽 戦争 痛み 友達 恐怖 希望 悲しみ 勝利 死亡 平和 怒り 笑い"),
    ("cp949", "사랑 기쁨 햇빛 전쟁 고통 친구 공포 희망 슬픔 승리 죽음 평화 분노 웃음"),
)


def run() -> list[Result]:
    western = [("cp1252", words) for words in _WESTERN]
    return [
        _long_table(),
        *(
            _guesses(f"{name} lists of {size} words", languages, size)
            for name, languages in (("Windows-1252", western), ("other encodings'", _OTHERS))
            for size in (3, 12)
        ),
    ]


def _long_table() -> Result:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "answers.csv"
        rows = (
            f"P{row // 40},word,noise,40,train,{'AB'[row % 2]},{'AB'[row % 3 > 0]},0.{row % 997}\n"
            for row in range(ROWS)
        )
        path.write_text(
            "participant,domain,task,n,role,label,response,rt\n" + "".join(rows), encoding="utf-8"
        )
        start = time.process_time()
        if len(registry.read([path]).events) != ROWS:
            raise RuntimeError("rows were lost")
        middle = time.process_time()
        with path.open(encoding="utf-8", newline="") as file:
            list(csv.DictReader(file))
        ours, bare = middle - start, time.process_time() - middle
    return Result(
        "read 200,000 answers, against csv.DictReader", ours, bare, "CPU s", "<= 20", ours <= 20 * bare
    )


def _guesses(name: str, languages: list[tuple[str, str]] | tuple[tuple[str, str], ...], size: int) -> Result:
    """The share of random lists that come out right, against chardet's default call on the whole file."""
    rng = random.Random(0)
    ours = plain = total = 0
    for encoding, words in languages:
        for _ in range(LISTS_A_LANGUAGE):
            text = "word;valence\r\n" + "".join(f"{word};5,5\r\n" for word in rng.sample(words.split(), size))
            data = text.encode(encoding)
            total += 1
            plain += data.decode(chardet.detect(data)["encoding"] or "ascii", "replace") == text
            try:
                ours += decode(data)[0] == text
            except UserError:
                continue
    return Result(
        f"{name} decoded rightly, against chardet.detect",
        100 * ours / total,
        100 * plain / total,
        "%",
        ">= 0.9",
        ours >= 0.9 * plain,
    )


if __name__ == "__main__":
    print(*run(), sep="\n")
