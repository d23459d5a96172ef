import astarRules from "../../../examples/astar_rules.pl";
import bridge from "../../../examples/bridge.pl";
import eightPuzzle from "../../../examples/eight_puzzle.pl";
import family from "../../../examples/family.pl";
import goat from "../../../examples/goat.pl";
import grid from "../../../examples/grid.pl";
import jugs from "../../../examples/jugs.pl";
import orders from "../../../examples/orders.pl";
import sudoku from "../../../examples/sudoku.pl";
import type { Program } from "./program.ts";

/** Leaves out the commands in the file's header, which are for a terminal. */
function example(title: string, file: string, query = "main."): Program & { title: string } {
  return { title, text: file.replaceAll("\r", "").replace(/^%\n(% +caprolog .*\n)+/m, ""), query };
}

export const FIRST_EXAMPLE = example("The goat", goat, "solve(Path).");

export const EXAMPLES = [
  FIRST_EXAMPLE,
  example("A* on a grid", grid, "grid_draw(2-4, 4-1, [costs(true)])."),
  example("Rules", orders),
  example("A sudoku", sudoku),
  example("A family tree", family, "ancestor(ada, Who)."),
  example("Two jugs", jugs),
  example("The bridge and the torch", bridge),
  example("The 8-puzzle", eightPuzzle),
  example("A* as rules", astarRules),
];
