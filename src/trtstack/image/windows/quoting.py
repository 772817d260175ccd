"""Text that stays text in each of Windows' languages, with ROOT spelled as that language has it."""

import re
from xml.sax.saxutils import escape

from trtstack.image.windows.environment import ROOT
from trtstack.platforms import WIN_64


def powershell(text: str) -> str:
    """A string in a script that has <root> in `$root`. Curly quotes end a string too."""
    return '"' + re.sub(r'([`$"“”„])', r"`\1", text).replace(ROOT, "${root}") + '"'


def batch(text: str) -> str:
    """What stands between `set "NAME=` and the closing quote."""
    pieces = text.replace("%", "%%").replace(ROOT, "%TRTSTACK_ROOT%").split('"')
    # Every quote in the text switches cmd's own quoting off or on.
    pieces[1::2] = [re.sub(r"([&|<>^()])", r"^\1", piece) for piece in pieces[1::2]]
    return '"'.join(pieces)


def dockerfile(text: str) -> str:
    """A word of a Dockerfile whose escape character is the backtick."""
    return '"' + re.sub(r'([`$"])', r"`\1", text.replace(ROOT, WIN_64.root)) + '"'


def msbuild(text: str) -> str:
    plain = re.sub(r"[%$@;'?*]", lambda found: f"%{ord(found[0]):02X}", text)
    return escape(plain).replace(ROOT, "$(TrtstackRoot)")


def cmake_preset(text: str) -> str:
    return text.replace("$", "${dollar}").replace(ROOT, "$env{TRTSTACK_ROOT}")


FILTERS = {"bat": batch, "msbuild": msbuild, "ps": powershell, "quoted": dockerfile}
