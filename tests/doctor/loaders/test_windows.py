import shutil

import pytest

from support.native import MINGW, own_symbol, pe, set_machine, tool

STRING = "?run@@YAXV?$basic_string@DU?$char_traits@D@std@@@std@@@Z"


def test_names_match_in_any_case(tmp_path, doctor):
    dll = pe(tmp_path / "lib/Helper.dll")
    app = pe(tmp_path / "app/app.exe", [dll], calls=["GetLastError"])
    dll.rename(dll.with_name("HELPER.DLL"))

    assert doctor(app, path=f'C:\\absent; "{dll.parent}/";;') == []


def test_the_order_is_the_programs_folder_then_system32_then_path(tmp_path, doctor):
    places = ["app", "drive/WINDOWS/system32", "drive/tools"]
    copies = [
        pe(tmp_path / p / "cudart64_12.dll", version=f"12.{n}.0.1") for n, p in enumerate(places)
    ]
    app = pe(tmp_path / "app/app.exe", copies[:1])

    for copy in copies[:2]:
        [found] = doctor(app, path=[tmp_path / "drive/tools"])
        assert found.message.startswith(f"{copy} ")
        copy.unlink()


def test_systemroot_names_the_system_folder(tmp_path, attic, doctor, monkeypatch):
    driver = pe(attic / "System32/nvcuda.dll", version="30.0.14.7141")
    app = pe(tmp_path / "app.exe", [driver, pe(tmp_path / "cudart64_12.dll")])
    monkeypatch.setenv("SystemRoot", str(attic))

    [found] = doctor(app)

    assert "The NVIDIA driver, 471.41, is too old" in found.message


def test_copies_with_no_version_are_told_apart_by_their_bytes(tmp_path, doctor):
    first = pe(tmp_path / "a/cublas64_11.dll")
    second = pe(tmp_path / "b/cublas64_11.dll", defines=["more"])
    app = pe(tmp_path / "app.exe", [first])

    assert [f.severity for f in doctor(app, path=[first.parent, second.parent])] == ["warning"]
    shutil.copy(first, second)
    assert doctor(app, path=[first.parent, second.parent]) == []


def test_a_delay_import_is_followed(tmp_path, doctor):
    name = "nvonnxparser_10.dll"
    (tmp_path / "it.def").write_text(f"LIBRARY {name}\nEXPORTS\n{own_symbol(name)}\n")
    tool(f"{MINGW}dlltool", "-d", "it.def", "-y", "delay.a", cwd=tmp_path)
    links = [tmp_path / "delay.a", "-lmingwex", "-lmsvcrt"]
    app = pe(tmp_path / "app.exe", calls=[own_symbol(name)], links=links)

    [found] = doctor(app)

    assert (found.severity, found.library) == ("error", name)
    assert "delay import" in found.message
    assert "TensorRT 10" in found.fix


def test_a_32_bit_dll(tmp_path, doctor):
    dll = pe(tmp_path / "x86/zlibwapi.dll")
    app = pe(tmp_path / "app.exe", [dll])
    set_machine(dll, 0x14C)

    [found] = doctor(app, path=[dll.parent])

    assert found.severity == "error"
    assert "it is for x86 (32-bit)" in found.message


def test_the_parts_of_cudnn_are_left_behind(tmp_path, doctor):
    main = pe(tmp_path / "app/cudnn64_8.dll", version="8.2.1.32")
    parts = [pe(tmp_path / f"cudnn/bin/cudnn_{part}_infer64_8.dll") for part in ("ops", "cnn")]

    found = doctor(pe(tmp_path / "app/app.exe", [main]))

    assert [(f.severity, f.library) for f in found] == [("error", part.name) for part in parts]


def test_python_does_not_search_path(tmp_path, attic, doctor):
    cudart = pe(tmp_path / "cuda/bin/cudart64_12.dll")
    package = tmp_path / "Lib/site-packages/fast"
    module = pe(package / "core.pyd", [cudart, pe(attic / "python312.dll")])

    [found] = doctor(module, path=[cudart.parent])

    assert f"os.add_dll_directory('{cudart.parent}')" in found.fix
    (package / "__init__.py").write_text("os.add_dll_directory(cuda_bin)")
    assert doctor(module, path=[cudart.parent]) == []


@pytest.mark.parametrize(
    ("ours", "theirs", "severity", "text"),
    [
        ("vcruntime140.dll", None, "warning", "with /MD and"),
        ("vcruntime140d.dll", "vcruntime140.dll", "error", "with /MDd and"),
        ("vcruntime140.dll", "vcruntime140.dll", None, ""),
    ],
)
def test_mixed_c_runtimes(tmp_path, doctor, ours, theirs, severity, text):
    ours, theirs = ([pe(tmp_path / name)] if name else [] for name in (ours, theirs))
    dll = pe(tmp_path / "infer.dll", theirs, defines=[STRING])

    found = doctor(pe(tmp_path / "app.exe", [dll, *ours], calls=[STRING]))

    assert [f.severity for f in found] == ([severity] if severity else [])
    assert all(text in f.message and "pass std objects" in f.message for f in found)


def test_nvidias_static_runtime_is_no_finding(tmp_path, doctor):
    dlls = [pe(tmp_path / name) for name in ("vcruntime140.dll", "cudart64_12.dll")]

    assert doctor(pe(tmp_path / "app.exe", dlls)) == []


def test_static_libraries_with_different_runtimes(tmp_path, doctor):
    for name, runtime in (("main", "MD_DynamicRelease"), ("paddle", "MT_StaticRelease")):
        directive = f'/FAILIFMISMATCH:\\"RuntimeLibrary={runtime}\\"'
        (tmp_path / f"{name}.s").write_text(f'.section .drectve\n.ascii "{directive}"\n')
        tool(f"{MINGW}as", f"{name}.s", "-o", f"{name}.obj", cwd=tmp_path)
    tool(f"{MINGW}ar", "rc", "paddle.lib", "paddle.obj", cwd=tmp_path)

    [found] = doctor(tmp_path / "main.obj", tmp_path / "paddle.lib")

    assert "with /MD and" in found.message
    assert "with /MT" in found.message


def test_a_resource_that_contradicts_the_name_gives_way_to_the_header(tmp_path, doctor):
    main = pe(tmp_path / "bin/cudnn64_8.dll", version="6.14.11.6050", description="Version 11.8.87")
    (tmp_path / "include").mkdir()
    defines = "#define CUDNN_MAJOR 8\n#define CUDNN_MINOR 6\n#define CUDNN_PATCHLEVEL 0\n"
    (tmp_path / "include/cudnn_version.h").write_text(defines)

    found = doctor(main)[0]

    assert found.library == "zlibwapi.dll"
    assert "(cuDNN 8.6.0)" in found.message


def test_a_program_with_mingws_usual_runtime_is_healthy(tmp_path, doctor):
    (tmp_path / "a.c").write_text("int one(void) {return 1;}")
    (tmp_path / "b.c").write_text("int one(void); int main(void) {return one();}")
    tool(f"{MINGW}gcc", "-shared", "a.c", "-o", "cudart64_12.dll", cwd=tmp_path)
    tool(f"{MINGW}gcc", "b.c", "cudart64_12.dll", "-o", "app.exe", cwd=tmp_path)

    assert doctor(tmp_path / "app.exe") == []
