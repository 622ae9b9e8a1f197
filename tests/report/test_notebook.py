"""balancer in a real Jupyter kernel."""

from pathlib import Path

import pytest

manager = pytest.importorskip("jupyter_client.manager")
pytest.importorskip("ipykernel")

PATIENCE = 120


def test_progress_shows_and_an_interrupt_leaves_the_kernel_alive(tmp_path):
    # Over files of its own, so that the test opens no port.
    kernel = manager.KernelManager(transport="ipc", ip=str(tmp_path / "kernel"))
    kernel.start_kernel(cwd=Path(__file__).parents[2])
    client, bars = kernel.client(), []

    def interrupt_at_first_bar(message):
        if message["msg_type"] in ("display_data", "update_display_data"):
            bars.append(message["content"]["data"]["text/plain"])
            if len(bars) == 1:
                kernel.interrupt_kernel()

    try:
        client.start_channels()
        client.wait_for_ready(PATIENCE)
        code = "import balancer, tests.toy\nresults = balancer.run(tests.toy.SKIRMISH, 10**9, skill='regular', jobs=2)"
        client.execute_interactive(code, output_hook=interrupt_at_first_bar, timeout=PATIENCE)
        check = "assert results.interrupted and 0 < len(results.games) == results.count"
        assert client.execute_interactive(check, timeout=PATIENCE)["content"]["status"] == "ok"
    finally:
        client.stop_channels()
        kernel.shutdown_kernel(now=True)
    assert bars[0].endswith("s left")
    assert bars[-1] == ""
