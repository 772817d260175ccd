import shutil

import pytest

from support.native import elf, set_machine, versioned_elf
from trtstack.doctor.hardware import Hardware


def tensorrt(folder, version):
    elf(folder / f"libnvinfer_builder_resource.so.{version}")
    return versioned_elf(folder, f"libnvinfer.so.{version.split('.')[0]}", version)


def test_a_healthy_program_has_no_finding(tmp_path, doctor):
    trt = tensorrt(tmp_path / "trt/lib", "10.13.3")
    plugin = versioned_elf(trt.parent, "libnvinfer_plugin.so.10", "10.13.3", [trt])
    cudart = versioned_elf(tmp_path / "cuda/lib64", "libcudart.so.12", "12.9.79")
    shutil.copytree(cudart.parent, tmp_path / "same")
    app = elf(tmp_path / "app", [trt, plugin, cudart])

    assert doctor(app, path=[trt.parent, cudart.parent, tmp_path / "same"]) == []


def test_a_missing_library_comes_with_its_chain_and_provider(tmp_path, attic, doctor):
    plugin = elf(tmp_path / "lib/libyolo.so", [elf(attic / "libcublas.so.11")])
    elf(tmp_path / "lib/libcublas.so.12")

    [found] = doctor(elf(tmp_path / "app", [plugin]), path=[plugin.parent, tmp_path / "typo"])

    assert (found.library, found.needed_by) == ("libcublas.so.11", str(plugin))
    assert "app > libyolo.so > libcublas.so.11" in found.message
    assert "libcublas.so.12 (CUDA 12) is present, but is the wrong major" in found.message
    assert "typo (does not exist)" in found.message
    assert "Install CUDA 11" in found.fix


@pytest.mark.parametrize(("first", "severity"), [("8.5.1", "error"), ("8.6.1", "warning")])
def test_another_version_shadows(tmp_path, doctor, first, severity):
    winner, loser = tensorrt(tmp_path / "a", first), tensorrt(tmp_path / "b", "8.5.3")

    [found] = doctor(elf(tmp_path / "app", [loser]), path=[winner.parent, loser.parent])

    assert found.severity == severity
    assert f"{winner} (TensorRT {first}) wins" in found.message
    assert f"put {loser.parent} before {winner.parent}" in found.fix


def test_libraries_on_the_path_are_examined_with_no_program(tmp_path, doctor):
    old, new = tensorrt(tmp_path / "a", "8.5.1"), tensorrt(tmp_path / "b", "8.6.1")

    found = doctor(path=[old.parent, new.parent])[0]

    assert f"{old} (TensorRT 8.5.1) wins" in found.message


@pytest.mark.parametrize(
    ("one", "other", "family", "severity"),
    [
        (
            ("libnvinfer_lean.so.10", "10.1.0"),
            ("libnvonnxparser.so.10", "10.8.0"),
            "TensorRT",
            "error",
        ),
        (
            ("libnvinfer_lean.so.10", "10.1.0"),
            ("libnvonnxparser.so.8", "8.6.1"),
            "TensorRT",
            "error",
        ),
        (("libcudnn_ops.so.9", "9.1.0"), ("libcudnn_graph.so.9", "9.1.1"), "cuDNN", "error"),
        (("libcublas.so.12", "12.1.3"), ("libcublasLt.so.12", "12.9.1"), "CUDA", "error"),
        (("libcudart.so.11.0", "11.8.89"), ("libcublas.so.12", "12.9.1"), "CUDA", "warning"),
        (("libcudart.so.12", "12.9.79"), ("libcufft.so.11", "11.4.1"), None, None),
    ],
)
def test_mixed_versions(tmp_path, doctor, one, other, family, severity):
    libraries = [versioned_elf(tmp_path / "a", *one), versioned_elf(tmp_path / "b", *other)]

    found = doctor(elf(tmp_path / "app", libraries), path=[lib.parent for lib in libraries])

    assert [f.severity for f in found] == ([severity] if severity else [])
    assert all(f"Two versions of {family} are mixed" in f.message for f in found)


def test_a_missing_symbol_names_the_copy_that_has_it(tmp_path, doctor):
    old, new = elf(tmp_path / "a/libx.so"), elf(tmp_path / "b/libx.so", defines=["newer"])
    app = elf(tmp_path / "app", [new], calls=["newer"])

    [alone] = doctor(app, path=[old.parent])
    [both] = doctor(app, path=[old.parent, new.parent])

    assert (alone.severity, alone.library) == ("error", "libx.so")
    assert "the symbol newer" in alone.message
    assert f"{new} has it" in both.message


def test_a_missing_symbol_version(tmp_path, doctor):
    def libstdcxx(folder, newest):
        script = tmp_path / f"{folder}.map"
        script.write_text(f"GLIBCXX_3.4 {{in_*;}}; {newest} {{recent;}} GLIBCXX_3.4;")
        flags = [f"-Wl,--version-script={script}"]
        return elf(tmp_path / folder / "libstdc++.so.6", defines=["recent"], flags=flags)

    old, new = libstdcxx("conda", "GLIBCXX_3.4.9"), libstdcxx("gcc", "GLIBCXX_3.4.30")

    [found] = doctor(elf(tmp_path / "app", [new], calls=["recent"]), path=[old.parent, new.parent])

    assert "needs the symbol version GLIBCXX_3.4.30" in found.message
    assert "newest is GLIBCXX_3.4.9" in found.message
    assert f"put {new.parent} before {old.parent}" in found.fix


def test_a_python_module_may_leave_pythons_symbols_open(tmp_path, doctor):
    assert doctor(elf(tmp_path / "fast.so", calls=["PyModule_Create2"])) == []


@pytest.mark.parametrize("how", ["link", "copy"])
def test_a_stub_is_known_outside_its_folder(tmp_path, doctor, how):
    calls = [f"cuCall{n}" for n in range(300)]
    stub = elf(tmp_path / "stubs/libcuda.so", soname="libcuda.so.1", defines=calls)
    placed = tmp_path / "libcuda.so.1"
    placed.symlink_to(stub) if how == "link" else shutil.copy(stub, placed)
    app = elf(tmp_path / "app", [elf(tmp_path / "libcudart.so.12")])

    [found] = doctor(app, path=[tmp_path])

    assert "for linking only" in found.message
    assert f"Remove {placed}" in found.fix


def test_wrong_architecture(tmp_path, doctor):
    library = elf(tmp_path / "lib/libx.so")
    app = elf(tmp_path / "app", [library])
    set_machine(library, 21)

    [needed], [named] = doctor(app, path=[library.parent]), doctor(library)

    assert "wrong architecture: it is for ppc64" in needed.message
    assert "is for the ppc64 architecture" in named.message
    assert {needed.severity, named.severity} == {"error"}


def test_a_driver_too_old(tmp_path, doctor):
    cudart = versioned_elf(tmp_path / "cuda", "libcudart.so.12", "12.4.127")
    driver = versioned_elf(tmp_path / "driver", "libcuda.so.1", "470.82.01")
    app = elf(tmp_path / "app", [cudart])

    [found] = doctor(app, path=[cudart.parent, driver.parent])

    assert found.severity == "error"
    assert "is too old" in found.message
    assert "525.60.13" in found.fix
    [same] = doctor(app, path=[cudart.parent], hardware=Hardware(driver="470.82.01"))
    assert "470.82.01, is too old" in same.message
    assert not doctor(app, path=[cudart.parent], hardware=Hardware(driver="535.104.05"))


@pytest.mark.parametrize(("avx", "count"), [(False, 1), (True, 0), (None, 0)])
def test_paddle_needs_avx(tmp_path, doctor, avx, count):
    app = elf(tmp_path / "app", [elf(tmp_path / "libpaddle_inference.so")])

    found = doctor(app, path=[tmp_path], hardware=Hardware(avx=avx))

    assert ["needs AVX" in f.message for f in found] == [True] * count


def test_nvcc_and_cuda_path_disagree(tmp_path, doctor, monkeypatch):
    nvcc = elf(tmp_path / "a/bin/nvcc", text='char banner[] = "release 11.8, V11.8.89";')
    (tmp_path / "b").mkdir()
    (tmp_path / "b/version.json").write_text('{"cuda": {"name": "SDK", "version": "12.4.1"}}')
    monkeypatch.setenv("CUDA_PATH", str(tmp_path / "b"))

    [found] = doctor(nvcc, path=[nvcc.parent])

    assert "(CUDA 11.8)" in found.message
    assert "(CUDA 12.4)" in found.message
    monkeypatch.setenv("CUDA_PATH", str(tmp_path / "a"))
    assert doctor(nvcc, path=[nvcc.parent]) == []
    monkeypatch.setenv("CUDA_PATH", str(tmp_path / "gone"))
    assert "does not exist" in doctor(nvcc)[0].message


@pytest.mark.parametrize(
    ("call", "severities"),
    [
        ("createInferBuilder_INTERNAL", ["error"]),
        ("createInferRuntime_INTERNAL", []),
        ("f", ["warning"]),
    ],
)
def test_only_a_builder_needs_the_builder_resource(tmp_path, doctor, call, severities):
    trt = versioned_elf(tmp_path / "lib", "libnvinfer.so.10", "10.5.0", defines=[call])

    found = doctor(elf(tmp_path / "app", [trt], calls=[call]), path=[trt.parent])

    assert [f.severity for f in found] == severities
    assert all(f.library == "libnvinfer_builder_resource.so.10.5.0" for f in found)


def test_nvrtc_opens_its_builtins(tmp_path, doctor):
    nvrtc = versioned_elf(tmp_path / "lib", "libnvrtc.so.12", "12.9.86")
    elf(tmp_path / "lib/libnvrtc-builtins.so.12.4")

    [found] = doctor(nvrtc, path=[nvrtc.parent])

    assert (found.severity, found.library) == ("error", "libnvrtc-builtins.so.12.9")
    assert "CUDA 12.9" in found.fix


def test_a_wheel_that_preloads_its_libraries_is_healthy(tmp_path, doctor):
    site = tmp_path / "lib/python3.12/site-packages"
    library = elf(site / "tensorrt_rtx_libs/libtensorrt_rtx.so.1")
    elf(site / "tensorrt_rtx_bindings/core.so", [library], defines=["PyInit_core"])
    python = elf(tmp_path / "bin/python3")

    assert [f.library for f in doctor(python)] == [library.name]
    (library.parent / "__init__.py").write_text("ctypes.CDLL(each)")
    assert doctor(python) == []


def test_a_stubs_folder_on_the_path_is_a_warning(tmp_path, doctor):
    stub, driver = elf(tmp_path / "stubs/libcuda.so"), elf(tmp_path / "driver/libcuda.so.1")

    [found] = doctor(elf(tmp_path / "app", [driver]), path=[stub.parent, driver.parent])

    assert found.severity == "warning"
    assert found.fix == f"Take {stub.parent} off LD_LIBRARY_PATH."


def test_a_part_that_cudnn_names_is_required(tmp_path, doctor):
    main = elf(tmp_path / "lib/libcudnn.so.8", text='char part[] = "libcudnn_ops_infer.so.8";')

    found = {finding.library: finding.severity for finding in doctor(main)}

    assert found == {"libcudnn_ops_infer.so.8": "error", "libcudnn_cnn_infer.so.8": "warning"}
