"""An export's scripts, in real PowerShell and in Wine's cmd."""

import json
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.windows import ODD_NAME, ODD_TEXT, compile_c, on_z, small_plan
from trtstack.image import outputs
from trtstack.image.windows import quoting
from trtstack.manifest.model import Archive

ASCII_TEXT = ODD_TEXT.encode("ascii", "ignore").decode()
FIRST_ON_PATH = [
    "tensorrt\\bin",
    "tensorrt\\lib",
    "cuda\\bin",
    "env",
    "env\\Library\\bin",
    "env\\Scripts",
]


@pytest.fixture
def exported(tmp_path, store):
    """Exports a small stack, then moves it to a folder called `name`."""

    def make(name="stack", **keys):
        outputs.write_export(small_plan(tmp_path, **keys), store, tmp_path / "first")
        return (tmp_path / "first").rename(tmp_path / name)

    return make


def studios(tmp_path, toolsets):
    """Folders laid out as installations of Visual Studio, and the folder of their vswhere."""
    found = []
    for toolset in toolsets:
        found.append(tmp_path / "Program Files (x86)" / f"Studio {toolset}")
        (found[-1] / "VC" / "Tools" / "MSVC" / f"{toolset}.30000").mkdir(parents=True)
    installer = tmp_path / "Program Files (x86)" / "Microsoft Visual Studio" / "Installer"
    installer.mkdir(parents=True)
    return found, installer


def after_ps1(pwsh, root, before="", env=None):
    show = "[Environment]::GetEnvironmentVariables() | ConvertTo-Json | Set-Content $env:OUT"
    variables = {"SCRIPT": str(root / "activate.ps1"), "OUT": str(root / "out.json")}
    done = pwsh.run(f"{before}; . $env:SCRIPT; . $env:SCRIPT; {show}", variables | (env or {}))
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads((root / "out.json").read_bytes()), done.stdout


def after_bat(wine, root, before="ver >nul"):
    lines = ["@echo off", before, "call activate.bat", "call activate.bat", "set"]
    (root / "user.bat").write_text("\r\n".join(lines) + "\r\n")
    done = wine.run("cmd", "/d", "/u", "/c", "user.bat", cwd=root)
    rows = (line.partition("=") for line in done.stdout.decode("utf-16-le").splitlines())
    return {name: value for name, _, value in rows}, done.stderr.decode("utf-16-le")


def assert_ours_first_and_once(variables, root):
    path = variables["PATH"].split(";")
    assert path[: len(FIRST_ON_PATH)] == [f"{root}\\{folder}" for folder in FIRST_ON_PATH]
    assert f"{root}\\paddle\\third_party\\install\\mklml\\lib" in path
    assert len(path) == len(set(path)) and not path[-1].startswith(root)
    assert variables["CUDA_PATH"] == variables["CUDA_PATH_V11_8"] == f"{root}\\cuda"
    assert variables["INCLUDE"].split(";").count(f"{root}\\tensorrt\\include") == 1
    assert variables["GPU_ARCHS"] == "75 86"


@pytest.mark.slow
def test_powershell_keeps_names_and_values_as_text(pwsh, exported, tmp_path):
    listed = small_plan(tmp_path).target.archives[0]
    odd = Archive(name="paddle", url=listed.url, lib=listed.lib, bin=[ODD_NAME])
    root = exported(ODD_NAME, env={"NOTE": ODD_TEXT}, archives=[odd])
    variables, said = after_ps1(pwsh, root, env={"CUDA_PATH": "C:\\another CUDA"})
    assert_ours_first_and_once(variables, str(root))
    assert f"{root}\\paddle\\{ODD_NAME}" in variables["PATH"].split(";")
    assert variables["NOTE"] == ODD_TEXT
    assert "No Visual Studio here has the MSVC 14.39 toolset" in said


@pytest.mark.slow
@settings(max_examples=2)
@given(st.lists(st.text("`$\"'“”„‘’{}()@#\\ a库", max_size=8), min_size=100, max_size=100))
def test_powershell_reads_any_string_back(pwsh, texts):
    strings = ", ".join(map(quoting.powershell, texts))
    assert json.loads(pwsh.run(f"{strings} | ConvertTo-Json").stdout) == texts


@pytest.mark.slow
def test_powershell_selects_the_studio_that_has_the_toolset(pwsh, exported, tmp_path):
    found, installer = studios(tmp_path, ["14.44", "14.39"])
    # Off Windows, PowerShell does not run a file that is named with backslashes.
    vswhere = f"{installer.parents[1]}\\Microsoft Visual Studio\\Installer\\vswhere.exe"
    (installer / "vswhere.exe").touch()
    stand_ins = (
        "function Listed { $env:STUDIOS -split ';' };"
        "Set-Alias $env:VSWHERE Listed; function Import-Module {};"
        "function Enter-VsDevShell($VsInstallPath, [switch]$SkipAutomaticLocation, "
        "$DevCmdArguments) { $env:CHOSEN = $VsInstallPath + ' ' + $DevCmdArguments;"
        "$env:PATH = 'compiler;' + $env:PATH }"
    )
    env = {
        "ProgramFiles(x86)": str(installer.parents[1]),
        "STUDIOS": ";".join(map(str, found)),
        "VSWHERE": vswhere,
    }
    root = exported()
    variables, said = after_ps1(pwsh, root, stand_ins, env)
    assert variables["CHOSEN"].startswith(f"{found[1]} -arch=x64 -host_arch=x64 -vcvars_ver=14.39")
    assert_ours_first_and_once(variables, str(root))
    assert "compiler" in variables["PATH"].split(";") and not said


@pytest.mark.slow
def test_cmd_keeps_names_and_values_as_text(wine, exported):
    # Wine's cmd expands what an expansion gave, so the value has no pair of percent signs.
    text = ASCII_TEXT.replace("%TEMP%", "100%")
    root = exported(ODD_NAME.replace("%", ""), env={"NOTE": text, "Path": "D:\\tools;%PATH%"})
    variables, said = after_bat(wine, root)
    assert variables["NOTE"] == text
    mine, _, variables["PATH"] = variables["PATH"].partition(";")
    assert mine == "D:\\tools"
    assert_ours_first_and_once(variables, on_z(root))
    assert "No Visual Studio here has the MSVC 14.39 toolset" in said


@pytest.mark.slow
def test_cmd_selects_the_studio_that_has_the_toolset(wine, exported, tmp_path):
    found, installer = studios(tmp_path, ["14.44", "14.39"])
    listing = json.dumps("\n".join(map(on_z, found)))
    source = f"#include <stdio.h>\nint main(void) {{ puts({listing}); return 0; }}"
    compile_c(source, installer / "vswhere.exe")
    for studio in found:
        (build := studio / "VC" / "Auxiliary" / "Build").mkdir(parents=True)
        lines = [f'set "CHOSEN={studio.name} %*"', 'set "PATH=compiler;%PATH%"', "exit /b 0"]
        (build / "vcvarsall.bat").write_text("\r\n".join(lines))
    root = exported()
    variables, said = after_bat(wine, root, f'set "ProgramFiles(x86)={on_z(installer.parents[1])}"')
    assert variables["CHOSEN"].strip() == "Studio 14.39 x64 -vcvars_ver=14.39"
    assert_ours_first_and_once(variables, on_z(root))
    assert "compiler" in variables["PATH"].split(";") and not said


def test_the_property_sheet_names_folders_from_its_own_place(exported, tmp_path):
    listed = small_plan(tmp_path).target.archives[0]
    root = exported(archives=[Archive(name="paddle", url=listed.url, include=[ODD_NAME])])
    sheet = ElementTree.parse(root / "trtstack.props")
    assert "MSBuildThisFileDirectory" in sheet.findtext(".//{*}TrtstackRoot")
    assert sheet.findtext(".//{*}AdditionalIncludeDirectories").split(";") == [
        "$(TrtstackRoot)\\tensorrt\\include",
        "$(TrtstackRoot)\\cuda\\include",
        "$(TrtstackRoot)\\paddle\\it%27s a %24(dir) 100%25 %25TEMP%25 & ‘库’",
        "$(TrtstackRoot)\\env\\Library\\include",
        "%(AdditionalIncludeDirectories)",
    ]
    linked = sheet.findtext(".//{*}AdditionalDependencies").split(";")
    assert linked[:-1] == ["cudart.lib", "nvinfer.lib", "nvinfer_plugin.lib", "nvonnxparser.lib"]
    assert sheet.findtext(".//{*}CodeGeneration") == "compute_75,sm_75;compute_86,sm_86"


def test_no_script_names_the_folder_that_it_was_written_to(exported, tmp_path):
    files = [path for path in exported().iterdir() if path.is_file()]
    assert len(files) >= 4
    assert not [path for path in files if tmp_path.name.encode() in path.read_bytes()]


def test_a_runtime_looks_for_no_compiler(exported):
    root = exported(role="runtime")
    assert not (root / "trtstack.props").exists() and not (root / "tensorrt" / "include").exists()
    assert b"vswhere" not in (root / "activate.bat").read_bytes()
    assert (root / "activate.ps1").read_bytes().startswith(b"\xef\xbb\xbf")
