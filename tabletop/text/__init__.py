"""Notes put into words, in each language, from the one catalogue that display, page and voice share."""

from tabletop.text.causes import cause_of
from tabletop.text.wording import LANGUAGES, Language, catalogue, isolated, say

__all__ = ["LANGUAGES", "Language", "catalogue", "cause_of", "isolated", "say"]
