# SPDX-License-Identifier: GPL-2.0
"""Turns the counters in a guest's memory into gcov's lines."""
import json
import re
import shutil
import struct
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from common import LabError
from memory import Memory

TAG_FUNCTION, TAG_ARCS = 0x01000000, 0x01a10000


class Line(NamedTuple):
    file: str
    function: str
    number: int
    runs: int


def counter_kinds(config: str) -> int:
    """The length of an array in the compiler's struct gcov_info."""
    match = re.search(r"^CONFIG_GCC_VERSION=(\d+)\d{4}$", config, re.MULTILINE)
    major = int(match[1]) if match else 0
    if major < 12:
        raise LabError("coverage needs GCC 12 or later")
    return {12: 8, 13: 8, 14: 9}.get(major, 10)


def function_records(memory: Memory, address: int) -> bytes:
    *identity, count, values = memory.unpack("<8x3I4xI4xQ", address)
    return (struct.pack("<7I", TAG_FUNCTION, 12, *identity, TAG_ARCS, 8 * count) +
            memory.read(values, 8 * count))


def data_files(memory: Memory, config: str) -> Iterator[tuple[Path, bytes]]:
    """Walks the kernel's list of struct gcov_info, and gives each object's .gcda."""
    info, = memory.unpack("<Q", memory.symbols["gcov_info_head"])
    while info:
        version, info, stamp, name, count, functions = memory.unpack(
            f"<I4xQI4xQ{8 * counter_kinds(config)}xI4xQ", info)
        yield Path(memory.string(name)), b"adcg" + struct.pack("<3I", version, stamp, 0) + b"".join(
            function_records(memory, address) for address in memory.unpack(f"<{count}Q", functions))


def read_lines(memory: Memory, config: str, gcov: str) -> Iterator[Line]:
    for path, data in data_files(memory, config):
        with tempfile.TemporaryDirectory() as scratch:
            shutil.copy(path.with_suffix(".gcno"), scratch)
            Path(scratch, path.name).write_bytes(data)
            done = subprocess.run([gcov, "--json-format", "--stdout", path.name], cwd=scratch,
                                  capture_output=True, text=True)
        if done.returncode or done.stderr:
            raise LabError(f"gcov rejects {path.name}: {done.stderr.strip()}")
        for file in json.loads(done.stdout)["files"]:
            for line in file["lines"]:
                yield Line(file["file"], line.get("function_name", ""), line["line_number"],
                           line["count"])
