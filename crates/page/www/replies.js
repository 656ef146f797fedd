// The shapes of the solver's answers. This file has only types.

/**
 * @typedef {{rules: string, params: Record<string, string>, right_first: boolean}} Game
 * @typedef {{partizan: boolean, list: boolean, scored: boolean, given: string[], has_starts: boolean}} Kind
 * @typedef {{name: string, is_array: boolean, is_open: boolean}} Parameter
 * @typedef {{name: string, rules: string, title: string, description: string}} Classic
 * @typedef {"proved" | "computed" | "conjectured" | "unknown"} Status
 * @typedef {{status: Status, statement: string, formula?: string, held_below?: string, up_to?: string, partly?: {statement: string}[]}} Pattern
 * @typedef {"first" | "second" | "left" | "right" | "draw"} Winner
 * @typedef {{position: string, winner: Winner, value: number | null}} Cell
 * @typedef {{html: string, certificate: string, latex: string, markdown: string, lean: string | null}} Proof
 * @typedef {{text: string, name: string}} Token
 *
 * @typedef {object} Fault
 * @property {string} message
 * @property {string | null} [box] the id of the box that is at fault, where that is known
 * @property {[number, number] | null} [span] its place in the rules
 * @property {{shown: string, text: string}[]} [mends] a part of the message, and the whole text that it stands for
 * @property {boolean} [refuted]
 * @property {string[]} [warnings]
 * @property {{position: string, params: Record<string, string>} | null} [counter_example]
 * @property {number} [moves_made] how many of the moves were legal
 *
 * @typedef {object} Picture
 * @property {string} caption
 * @property {[string, string] | null} axes
 * @property {number} columns
 * @property {(Cell | null)[]} cells
 * @property {string} value_name
 * @property {boolean} is_for_both_sides whether a cell says what happens whoever starts
 * @property {number} plot_to
 * @property {{cell: string, typed: string} | null} start
 *
 * @typedef {object} Plot
 * @property {string[]} notes
 * @property {[string, string]} axes
 * @property {[number, number]} size
 * @property {[string, string] | null} levels the words for the heights 0 and 1, in a plot of outcomes
 * @property {boolean} plane
 * @property {number} lowest
 * @property {{dots: [number, number][]} | {bins: {bin: [number, number], columns: number, counts: number[]}}} marks
 * @property {number} preperiod
 * @property {[number, number][]} rare
 *
 * @typedef {{row: number, start: number, end: number}} Stretch
 * @typedef {{taken: Stretch[], label: string | null, to: string | null}} Way
 * @typedef {{label: string, to: string, leaves: string[], wins: boolean, ways: Way[]}} Move
 * @typedef {{label: string, stones: number | null, part: number, is_entry: boolean, place: string | null, level: number}} Row
 *
 * @typedef {object} Turn
 * @property {string} position
 * @property {string} words
 * @property {string[]} parts
 * @property {"Left" | "Right" | null} mover
 * @property {boolean} mover_wins
 * @property {boolean} [is_draw]
 * @property {[string, string]} [points]
 * @property {"stones" | "coins" | "stairs"} board
 * @property {Row[]} rows
 * @property {Move[]} moves
 * @property {boolean} more_moves
 * @property {boolean} marks_all_wins
 * @property {Move | null} best
 * @property {string} goal
 * @property {string} ending
 * @property {string} verdict
 * @property {string} hint
 * @property {string} invariant
 *
 * @typedef {object} Form
 * @property {string} language
 * @property {Record<string, string>} boxes what each box holds, by its id
 * @property {boolean} conjecture
 *
 * @typedef {object} Replies
 * @property {Classic[]} classics
 * @property {{params: Parameter[], words?: string, kind?: Kind, fault?: Fault, warnings?: string[], example?: string | null, meaning?: string}} read
 * @property {{outcomes: Pattern, values: Pattern | null, quotient: Pattern | null, canonical: Pattern | null, certificate: string | null, is_out_of_time: boolean}} theorem
 * @property {Proof} proof
 * @property {{basis: Status | null, words: string | null, stopped: string | null}} position
 * @property {Proof} why
 * @property {{statement: string, warnings: string[]}} claim
 * @property {{picture: Picture | null}} picture
 * @property {Plot} plot
 * @property {{turn: Turn, steps: {made: string, words: string}[]}} turn
 * @property {{words: string, sample: Token[][]}} layout
 * @property {{program: string, warnings: string[]}} program
 * @property {{rules: string, statement: string}} check
 */

export {};
