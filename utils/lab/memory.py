# SPDX-License-Identifier: GPL-2.0
"""Reads the kernel's variables after a run, from the file that backed the guest's memory."""
import struct
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from common import LabError
from suite import Run, Suite

# Enough for any guest. The file is sparse.
MEGABYTES = 1536
IMAGE_ALIGNMENT = 2 << 20


class Memory:
    def __init__(self, path: Path, system_map: Path):
        self.path = path
        self.symbols = {name: int(address, 16) for address, _, name in
                        map(str.split, system_map.read_text().splitlines())}
        for base in range(0, MEGABYTES << 20, IMAGE_ALIGNMENT):
            self.offset = base - self.symbols["_text"]
            if self.string(self.symbols["linux_banner"]).startswith("Linux version "):
                return
        raise LabError("the kernel is not in the guest's memory")

    def read(self, address: int, size: int) -> bytes:
        """Only for addresses in the kernel's image."""
        with self.path.open("rb") as file:
            file.seek(address + self.offset)
            return file.read(size)

    def unpack(self, layout: str, address: int) -> tuple[int, ...]:
        return struct.unpack(layout, self.read(address, struct.calcsize(layout)))

    def string(self, address: int) -> str:
        return self.read(address, 4096).split(b"\0")[0].decode(errors="replace")


@contextmanager
def run_and_inspect(suite: Suite, image: Path, append: str,
                    cases: list[str]) -> Iterator[tuple[Run, Memory]]:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "memory")
        run = suite.run(image, append, cases, [
            "--qemu-args", f"-m {MEGABYTES} -M memory-backend=ram -object "
            f"memory-backend-file,id=ram,size={MEGABYTES}M,share=on,mem-path={path}"])
        if not run.booted:
            raise LabError(f"{image} does not boot")
        yield run, Memory(path, image.with_name("System.map"))
