"""The schemes' names, apart from their rules so that `--help` and Tab need not load those."""

PLAIN = "plain"
EXAM_SCHEMES = GATE, JAM, ISS, ICAR = "gate", "jam", "iss", "icar"
