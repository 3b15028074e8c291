"""Notes put into words, in each language, from the one catalogue that display, page and voice share."""

from tabletop.text.wording import LANGUAGES, Language, catalogue, say

__all__ = ["LANGUAGES", "Language", "catalogue", "say"]
