"""ncu_rate.py FOLDER BATCH: prints the sm_90 launches a second of FOLDER's ncu_occupancy."""

import json
import sys
import time

SHARED_PER_SM = 228 * 1024
PASSES = 3


def main(folder: str, batch: str) -> None:
    sys.path.insert(0, folder)
    from ncu_occupancy import OccupancyCalculator, OccupancyParameters  # type: ignore[import]

    with open(batch, encoding="utf-8") as file:
        launches = json.load(file)["launches"] * PASSES
    calculator = OccupancyCalculator(9, 0)
    start = time.perf_counter()
    for launch in launches:
        calculator.get_sm_occupancy(
            OccupancyParameters(
                SHARED_PER_SM, launch["threads"], launch["registers"], launch["static_shared"]
            )
        )
    print(len(launches) / (time.perf_counter() - start))


main(*sys.argv[1:])
