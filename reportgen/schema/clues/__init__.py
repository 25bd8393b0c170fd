"""What names, values and the layouts of tools suggest."""

from reportgen.read.word_lists import WordLists


class _Conventions(WordLists):
    CONVENTIONS: dict[str, dict[str, str]]
    CHINESE: dict[str, str]
    WORDS: dict[str, str]
    POLARITY: dict[str, str]
    OPPOSITES: dict[str, str]


class _RowWords(WordLists):
    SPLIT_CELLS: dict[str, str]
    DATE_PARTS: dict[str, str]
    SECONDS_IN: dict[str, int]


conventions, row_words = _Conventions(__file__, "conventions"), _RowWords(__file__, "row_words")
