"""The docs' script for datatrove, on real executors."""

import os
import signal
import subprocess
import sys
import tempfile

import pytest

pytest.importorskip("datatrove")

from pyarrow import parquet

from .crawling import ROOT
from .pages import PROMO
from .server import wait_until
from .test_archives import mixed_pages, record
from .test_docs import BLOCKS

SCRIPT, FOR_SLURM = (b for b in BLOCKS[ROOT / "docs" / "archives.md"] if "from datatrove" in b)
PAGES = mixed_pages(40)
DEADLINE = 600  # seconds; datatrove waits for ever for a stage that has failed


def start(script, folder, **environment):
    (folder / "warc").mkdir(parents=True, exist_ok=True)
    for n in range(6):
        records = (record(url, html) for html, url in PAGES[n::6])
        (folder / "warc" / f"{n}.warc").write_bytes(b"".join(records))
    (folder / "script.py").write_text(script, encoding="utf-8")
    command = [sys.executable, "script.py"]
    return subprocess.Popen(
        command, cwd=folder, env=os.environ | environment, start_new_session=True
    )


def rows_after(script, folder, **environment):
    with start(script, folder, **environment) as process:
        try:
            assert process.wait(DEADLINE) == 0
        finally:
            process.kill()
    rows = parquet.read_table(folder / "work" / "pages").to_pylist()
    return {row["metadata"]["url"]: (row["text"], row["metadata"]["title"]) for row in rows}


@pytest.fixture(scope="module")
def local_rows(tmp_path_factory):
    return rows_after(SCRIPT, tmp_path_factory.mktemp("local"))


def test_the_local_executor(local_rows):
    assert set(local_rows) == {url for _, url in PAGES}
    for text, title in local_rows.values():
        assert text.startswith(f"# {title.removesuffix(' - Acme')}\n")
        assert PROMO not in text


def test_stages_that_are_killed_and_run_again(local_rows, tmp_path):
    script = SCRIPT.replace("tasks=4", "tasks=3")
    for output in ("samples", "removals", "pages"):
        with start(script, tmp_path) as process:
            wait_until(lambda output=output: any(tmp_path.glob(f"work/{output}/*")))
            os.killpg(process.pid, signal.SIGKILL)
    assert rows_after(script, tmp_path) == local_rows


def test_the_ray_executor(local_rows, tmp_path):
    pytest.importorskip("ray")
    # Without this file in its home, Ray asks the clouds' metadata addresses where it runs.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("{}")
    script = SCRIPT.replace("LocalPipelineExecutor", "RayPipelineExecutor")
    script = script.replace("tasks=4", "tasks=2, mem_per_cpu_gb=0.25")
    start_ray = 'ray.init("local", num_cpus=2, include_dashboard=False, object_store_memory=10**8)'
    script = script.replace("extract.run()", f"import ray; {start_ray}; extract.run()")
    # The paths of Ray's sockets must be short.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as short_path:
        environment = {
            "HOME": str(tmp_path),
            "RAY_TMPDIR": short_path,
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # on any system, it keeps Ray on loopback
        }
        assert rows_after(script, tmp_path, **environment) == local_rows


def test_the_lines_for_slurm_make_a_stage(tmp_path):
    names = {"WORK": str(tmp_path)}
    exec(FOR_SLURM, names)
    first = names["stage"]("sample", [])
    second = names["stage"]("learn", [], depends=first)
    assert (second.job_name, second.depends, second.world_size) == ("learn", first, 1_000)
