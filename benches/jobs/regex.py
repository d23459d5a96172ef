"""Times a million uses of library(pcre) beside `swipl -O`, in four ways.

A time is the CPU time of run/0 after setup/0, the least of --rounds. The peer needs its pcre
package, which Debian's swi-prolog-nox has.
"""

import argparse

from . import tabling


def run(options: argparse.Namespace) -> None:
    tabling.compare(options, "regex")
