"""What NVIDIA's assembler, where CUDA is installed, makes of the kernel in PTX. The driver has the same one."""

import re
import shutil
import subprocess

import pytest

HEADING = ".version 8.0\n.target sm_90a\n.address_size 64\n"
# By ID, as in product_params.h: one axis for each index, two teams, and a FLOAT16 output in vectors.
CONSTANTS = {3: 0x1002, 16: 1, 17: 1, 18: 1, 26: 256, 27: 1, 29: 6, 30: 1}
A_ALONG_TERMS, B_ALONG_TERMS = 19, 20


@pytest.mark.parametrize("along_terms", [[A_ALONG_TERMS], [A_ALONG_TERMS, B_ALONG_TERMS], []])
def test_the_products_of_hopper_overlap(program, tmp_path, along_terms):
    """A careless copy of a register makes it run them one at a time, and only a note says so."""
    built = program.parents[1] / "kernels/product_hopper.ptx"
    if not shutil.which("ptxas") or not built.exists():
        pytest.skip("needs ptxas, and a build that compiled the kernel")
    constants = CONSTANTS | dict.fromkeys(along_terms, 1)
    code = built.read_text().partition(".address_size 64")[2]
    source = tmp_path / "kernel.ptx"
    source.write_text(HEADING + re.sub(r"\?constant(\d+)", lambda m: str(constants.get(int(m[1]), 0)), code))
    done = subprocess.run(
        ["ptxas", "-v", "-arch=sm_90a", source, "-o", tmp_path / "kernel"], capture_output=True, text=True
    )
    if "is not defined for option 'gpu-name'" in done.stderr:
        pytest.skip("this ptxas is older than Hopper")
    assert done.returncode == 0, done.stderr
    assert "registers" in done.stderr
    assert "serialized" not in done.stderr
