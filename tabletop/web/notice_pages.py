"""The two pages that need no script: joining, and an address that does not exist."""

from __future__ import annotations

from collections.abc import Iterable
from html import escape
from pathlib import Path
from string import Template

from starlette.responses import HTMLResponse

from tabletop.rules import Note, note
from tabletop.text import Language, say
from tabletop.web.refusals import status_of


def _words(key: str, language: Language) -> str:
    return escape(say(note(key), language))


def _page(language: Language, title: str, hint: str, action: str, why: Note) -> HTMLResponse:
    template = Template(Path(__file__).with_name("notice.html").read_text(encoding="utf-8"))
    page = template.substitute(
        language=language, title=_words(title, language), hint=_words(hint, language), action=action
    )
    return HTMLResponse(page, status_of(why))


def join_page(
    language: Language, query: Iterable[tuple[str, str]], why: Note | None = None, watching_at: str | None = None
) -> HTMLResponse:
    """Its form goes back to the address that was asked for, with the same query and the code.

    `watching_at` is the page to offer a device that has joined as a watcher.
    """
    watch = f'<a class="button" href="{watching_at}">{_words("page-keep-watching", language)}</a>'
    kept = "".join(f'<input type="hidden" name="{escape(name)}" value="{escape(value)}">' for name, value in query)
    form = f"""<form class="stack">{kept}
      <label class="field">{_words("page-join-code", language)}
        <input name="code" required autofocus autocomplete="off" autocapitalize="characters" spellcheck="false"
          maxlength="12">
      </label>
      <p class="error" role="alert">{escape(say(why, language)) if why else ""}</p>
      <button class="primary">{_words("page-join-button", language)}</button>
      {watch if watching_at else ""}
    </form>"""
    hint = "page-join-to-play" if watching_at else "page-join-hint"
    return _page(language, "page-join-title", hint, form, why or note("page-join-first"))


def not_found_page(language: Language) -> HTMLResponse:
    link = f'<a class="button primary" href="/">{_words("page-to-table", language)}</a>'
    return _page(language, "page-not-found-title", "page-not-found", link, note("page-not-found"))
