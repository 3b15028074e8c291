"""Notes put into words, in each language, from the one catalogue that display, page and voice share."""

from tabletop.text.causes import cause_of
from tabletop.text.wording import LANGUAGES, Language, Wording, catalogue, isolated, say, templates, wording_for

__all__ = ["LANGUAGES", "Language", "Wording", "catalogue", "cause_of", "isolated", "say", "templates", "wording_for"]
