"""Source builds on Windows, where a script runs the same driver with no container."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from trtstack.layers.archives.unpack import move_under, without_links
from trtstack.layers.entries import Entry
from trtstack.manifest.model import Target
from trtstack.source.inputs import input_entries
from trtstack.source.plan import SourceBuild
from trtstack.store.store import Store

SOURCES = "sources"

# The names are ASCII letters, digits and ._- by the manifest's rules, and the SMs are numbers.
_SCRIPT = """\
# Written by trtstack. Compiles the projects in the `{sources}` folder beside this script, and
# installs each into the folder of its name under Root.
param(
    [string] $Root,
    [string] $GpuArchs = '{sms}'
)
$ErrorActionPreference = 'Stop'

if (-not $Root) {{ $Root = $PSScriptRoot }}
$Root = (Resolve-Path -LiteralPath $Root).ProviderPath
$activate = [IO.Path]::Combine($Root, 'activate.ps1')
if (Test-Path -LiteralPath $activate) {{ . $activate }}

function Find-Tool([string] $Name, [string] $Fix) {{
    $found = Get-Command $Name -CommandType Application -ErrorAction SilentlyContinue
    if (-not $found) {{ throw "$Name is not on PATH. $Fix" }}
    @($found)[0].Source
}}

$null = Find-Tool cl 'Install the C++ workload of Visual Studio or of its Build Tools.'
$cmake = Find-Tool cmake 'Export the stack again.'
$env:CC = $env:CXX = $env:CC_FOR_BUILD = $env:CXX_FOR_BUILD = 'cl'
{cuda}$env:GPU_ARCHS = $GpuArchs
$env:TRTSTACK_ROOT = $Root
$env:TRTSTACK_MACHINE = 'x86_64'
$env:CMAKE_POLICY_VERSION_MINIMUM = '3.5'

foreach ($name in @({names})) {{
    Write-Host "Building $name"
    $env:TRTSTACK_BUILD = $name
    & $cmake -P ([IO.Path]::Combine($PSScriptRoot, '{sources}', $name, 'driver', 'build.cmake'))
    if ($LASTEXITCODE -ne 0) {{ throw "$name did not build. Its first error is above." }}
}}
"""
_CUDA = """\
$env:CUDACXX = (Find-Tool nvcc 'Export the stack again.').Replace('\\', '/')
$env:CUDA_PATH = [IO.Path]::GetDirectoryName([IO.Path]::GetDirectoryName($env:CUDACXX))
"""


def build_sources_script(builds: Sequence[SourceBuild], target: Target) -> str:
    """build-sources.ps1, for Windows PowerShell 5.1 and later."""
    return _SCRIPT.format(
        sources=SOURCES,
        sms=" ".join(map(str, target.gpu_archs)),
        cuda=_CUDA if target.cuda else "",
        names=", ".join(f"'{build.name}'" for build in builds),
    )


@contextmanager
def source_entries(builds: Sequence[SourceBuild], store: Store) -> Iterator[list[Entry]]:
    """What lies beside the script. The entries' files last until the block ends."""
    with ExitStack() as stack:
        entries: list[Entry] = []
        for build in builds:
            own = stack.enter_context(input_entries(build, store))
            own = [entry for entry in without_links(own) if entry.path != "build.sh"]
            entries += move_under(own, f"{SOURCES}/{build.name}")
        yield entries
