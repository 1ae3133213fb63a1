"""Facts from Castro et al. (2008), "Human Active Learning", NIPS 21."""

CITATION = "Castro et al. (2008)"
