"""`volley bench`: what is timed, what is not, and what the reports hold. No test depends on a time."""

import json
import shutil
from html.parser import HTMLParser

import pytest

from support import offload
from support.program import ROOT

QUICK = ("--time=0.001", "--warmup=0.001", "--batch=1")
JOB = """volley: 1
params: { N: 64, ADD: [1, 2] }
buffers: { y: { type: u32, count: $N } }
kernels:
  add:
    language: hlsl
    source: |
      RWStructuredBuffer<uint> y;
      cbuffer args { uint amount; };
      [numthreads(8, 1, 1)] void main(uint i : SV_DispatchThreadID) { y[i] += amount; }
steps:
  - { dispatch: add, threads: [$N], bind: { y: y, amount: $ADD }, bytes: $N * 8, flops: $N }
  - { expect: y, values: [$ADD] }
  - { save: y, to: y.npy }
"""
TWICE = JOB + "  - { dispatch: add, threads: [$N], bind: { y: y, amount: 0 } }\n"


def bench(volley, *args):
    done = volley("bench", *QUICK, "--json=-", *args)
    assert done.stdout, done.stderr
    return done, json.loads(done.stdout)


def test_every_format_is_timed_and_a_wrong_kernel_is_not(volley):
    volley.write("all/good.volley.yaml", JOB)
    volley.write("all/half-wrong.volley.yaml", JOB.replace("values: [$ADD]", "values: [2]"))
    volley.write("all/good.test", offload.GOOD)
    volley.write("all/wrong.test", offload.WRONG + "# XFAIL: *\n")
    piped = offload.OFFLOAD.replace("\n", " | FileCheck %s\n# CHECK: no such text\n")
    volley.write("all/wrong-text.test", offload.container(lines=offload.SPLIT + offload.COMPILE + piped))
    for name in ("sigmoid.json", "scale.json", "scale.hlsl"):
        shutil.copy(ROOT / "examples/dxdispatch" / name, volley.folder / "all")
    expected = (ROOT / "examples/dxdispatch/sigmoid.expected").read_text()
    volley.write("all/sigmoid.expected", expected.replace("0.", "1."))
    shutil.copy(ROOT / "examples/course/09-opencl.volley.yaml", volley.folder / "all/opencl.volley.yaml")

    done, report = bench(volley, "all")
    assert done.returncode == 1 and report["volley_bench"] == 1 and "llvmpipe" in report["device"]["name"]
    assert [(r["path"][4:], r["name"], r["params"].get("ADD")) for r in report["results"]] == [
        ("good.test", "main", None),
        ("good.volley.yaml", "add", 1),
        ("good.volley.yaml", "add", 2),
        ("half-wrong.volley.yaml", "add", 2),
        ("scale.json", "scale", None),
        ("scale.json", "add", None),
        ("opencl.volley.yaml", "saxpy", None),
    ]
    for result in report["results"]:
        assert result["clock"] == "gpu" and result["samples"] >= 6 and result["cold_ns"] > 0
        assert 0 < result["min_ns"] <= result["ci95_ns"][0] <= result["median_ns"] <= result["ci95_ns"][1]
    undeclared, declared, *_, opencl = report["results"]
    assert "flops" not in undeclared and undeclared["compile_ns"] > 0
    assert declared["params"] == {"N": 64, "ADD": 1}
    assert declared["bytes_per_second"] * declared["median_ns"] == pytest.approx(512e9)
    assert opencl["kernels"][0]["statistics"]["CL_KERNEL_WORK_GROUP_SIZE"] > 0
    assert "1. ADD=" in done.stderr and not (volley.folder / "y.npy").exists()


def test_a_baseline_catches_a_regression(volley):
    job = volley.write("job.volley.yaml", JOB)
    _, report = bench(volley, job, "--cpu-time")
    assert report["results"][0]["clock"] == "cpu"

    def against(factors, *args):
        results = [
            {**r, "median_ns": r["median_ns"] * f} for r, f in zip(report["results"], factors, strict=False)
        ]
        baseline = volley.write("base.json", json.dumps({**report, "results": results[::-1]}))
        done, new = bench(volley, "--baseline", baseline, *args)
        return done, [r.get("comparison", {}).get("change") for r in new["results"]]

    done, changes = against([1e-9, 1e9], job)
    assert (done.returncode, changes) == (1, ["slower", "faster"]) and "by another clock" in done.stderr
    done, changes = against([1e9], volley.write("moved/copy.volley.yaml", JOB), "--cpu-time")
    assert (done.returncode, changes) == (
        0,
        ["faster", None],
    ) and "no result for add with ADD=2" in done.stderr
    assert "from a file of another name" in done.stderr
    report["results"][0].update(api="d3d12", median_ns=1e-6, ci95_ns=[1e-6, 1e-6], spread=0)
    volley.write("kept.json", kept := json.dumps(report))
    done = volley("bench", *QUICK, "--baseline=kept.json", "--json=kept.json", job)
    assert (done.returncode, (volley.folder / "kept.json").read_text()) == (1, kept)
    assert "on another API" in done.stderr
    done = volley("bench", *QUICK, "--baseline=base.json", volley.write("other.test", offload.GOOD))
    assert done.returncode == 2 and "none of the dispatches" in done.stderr


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('{"volley_report": 1}', ":1:1: error: a baseline is what"),
        ('{"volley_bench": 1, "results": [7]}', ":1:33: error: missing required key"),
        (
            '{"volley_bench": 1, "results": [{"name": "a", "median_ns": "x"}]}',
            ":1:60: error: expected a number",
        ),
        ('{"volley_bench": 1, "results": [{"name": "a", "median_ns": 1, "ci95_ns": 1}]}', "a pair"),
    ],
)
def test_a_bad_baseline_is_refused_first(volley, text, complaint):
    done = volley.without_driver()(
        "bench", "--baseline", volley.write("base.json", text), volley.write("a.yaml", JOB)
    )
    assert done.returncode == 2 and complaint in done.stderr


def test_two_files_are_paired(volley):
    def pairs(a, b):
        done, report = bench(volley, "--ab", volley.write("a.yaml", a), volley.write("b.yaml", b))
        return done.returncode, [
            (r["path"][0], r["name"], r["params"].get("ADD"), "comparison" in r) for r in report["results"]
        ]

    assert pairs(JOB, TWICE) == (
        0,
        [
            ("a", "add", 1, False),
            ("b", "all dispatches", 1, True),
            ("a", "add", 2, False),
            ("b", "all dispatches", 2, True),
        ],
    )
    assert pairs(JOB, offload.GOOD)[1][2:] == [("a", "add", 2, False), ("b", "main", None, True)]
    assert pairs(offload.GOOD, offload.WRONG) == (1, [])
    assert pairs(offload.GOOD, JOB) == (2, [])


def test_the_page_keeps_names_as_text(volley):
    name = "<script>&'\\\"\\eé"
    job = volley.write("<b>.yaml", JOB.replace("N: 64", f'TAG: ["{name}", x], N: 64'))
    assert volley("bench", *QUICK, "--html=page.html", "--json=times.json", job).returncode == 0
    times = json.loads((volley.folder / "times.json").read_text())
    assert times["results"][0]["params"]["TAG"] == "<script>&'\"\x1bé"
    tags, texts = [], []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append(tag)
    parser.handle_data = texts.append
    parser.feed((volley.folder / "page.html").read_text())
    assert tags.count("svg") == 3 and tags.count("polyline") == 2 and tags.count("tr") == 5
    assert not {"script", "b", "link", "img"} & set(tags)
    assert "TAG=<script>&'\"\ufffdé" in texts and "<b>.yaml: add" in texts


def test_dispatches_are_picked_by_name(volley):
    model = ROOT / "examples/dxdispatch/scale.json"
    assert [r["name"] for r in bench(volley, model, "--only=scale")[1]["results"]] == ["scale"]
    done = volley("bench", model, "--only=scales")
    assert done.returncode == 2 and "no dispatch named 'scales'" in done.stderr


def test_a_hang_times_out(volley):
    done = volley("bench", "--timeout=0.3", volley.write("endless.test", offload.ENDLESS))
    assert done.returncode == 3 and "timed out" in done.stderr and not done.stdout


def test_the_workloads_check_themselves_and_know_their_work(volley):
    sets = [f"--set={s}" for s in ("N=6", "M=4", "K=2", "C=3", "H=5", "W=7", "ROWS=6", "COLUMNS=10")]
    shutil.copytree(ROOT / "bench/workloads", volley.folder / "jobs")
    relu = (volley.folder / "jobs/add-relu.volley.yaml").read_text()
    volley.write("jobs/wrong.volley.yaml", relu.replace("ACTIVATION_RELU", "ACTIVATION_TANH"))
    done, report = bench(volley, "jobs", *sets)
    work = {
        r["path"][5:-12]: [round(r.get(k, 0) * r["median_ns"] / 1e9) for k in ("bytes_per_second", "flops")]
        for r in report["results"]
    }
    assert done.returncode == 1 and len(report["results"]) == 13 and "wrong" not in work, done.stderr
    assert work["add"] == [72, 6] and work["transpose"] == [480, 0] and work["gemm-f32"] == [176, 96]
    assert work["sum-columns"] == [280, 60] and work["cumulative-sum"] == [480, 60]
    assert work["convolution"] == [2 * (630 + 54 + 420), 2 * 420 * 27]
