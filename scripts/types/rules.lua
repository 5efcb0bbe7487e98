---@meta _
-- What a studio writes to extend the rules planner, and what its scripts pass between them.

--- One parameter of a condition or an action.
---@class Param
---@field name string
--- `id` is one of the game's own, a number or a name. `box` is four numbers. `count` is a whole number.
--- An `operand` is a plain value or an input, and `arguments` are all that are left, each as `name=operand`.
---@field type "number"|"count"|"ms"|"percent"|"id"|"code"|"label"|"box"|"input"|"operand"|"event"|"operate"|"signal"|"arguments"
---@field of? string # For a code, its set in codes.lua. For an id, its set in the game's `ids`.
---@field open? boolean # A code may also be any other whole number.
---@field optional? boolean # It and those after it may be left out.
---@field default? number|table
---@field rest? boolean # It takes all that are left, as a list.
---@field says? string # What an optional one adds to the words when it is given, with `{}` for its value.

---@class Code
---@field id integer
---@field also? string[] # Its other spellings.
---@field says? string # Left out: its name.
---@field test? string # The comparison that it stands for, such as "below".
---@field since? integer # For the stock: the format version that brought it.

---@alias Pick fun(agent: Agent, p: table, book: Book, method: live.RulesPlanMethod, methods: Methods): Memory|"self"|false|nil

--- An entry of scripts/add/rules/targets.lua.
---@class TargetType: Code
---@field pick Pick
---@field goes_by_threat? boolean # It picks the top of the threat list, so what it aims ends when another gets there.

--- `key` tells it from the unit's other conditions.
---@alias ConditionTest fun(agent: Agent, p: table, method: live.RulesPlanMethod, state: UnitState, key: number): any
--- How many times an event has come about.
---@alias EventCount fun(agent: Agent, p: table, method: live.RulesPlanMethod, detail: any): integer

--- What the inputs of a row's conditions are told of it.
---@class RowInHand
---@field method live.RulesPlanMethod
---@field state UnitState
---@field condition RuleCondition
---@field heard table<number, any>? # By key, the conditions whose event has come.

--- An entry of scripts/add/rules/conditions.lua. It has an `input`, an `event` or `holds`.
---@class ConditionDefinition
---@field id? integer
---@field since? integer # For the stock: the format version that brought it.
---@field input? string # What it reads. That gets the parameters as its `args`.
---@field test? "below"|"at_most"|"above"|"at_least"|"is"|"is_not"|"has" # Left out: as its `cmp` says.
---@field with? string # The parameter that the input is compared with. Left out: the input must be true.
---@field times? number # Multiplies that parameter.
---@field params? Param[]
---@field says string # For `hotwit show` and the editor, with `{name}` for each parameter.
---@field holds? ConditionTest
--- For `holds`: true if it reads only the monster's properties and state, and the Observer's answers. A function gives the time at
--- which it may change though those do not. Left out, a monster that it holds back thinks on every frame.
---@field steady? true|fun(agent: Agent, p: table): number
---@field event? "death"|"cast_finished"|"hit_enemy"|"heard"|"kill"|"dying"
---@field is_last? boolean # It holds only as the monster dies.
---@field count? EventCount
---@field reads_hits? boolean # `agent.lists.hits` keeps those of the last `ms`.
--- Called on every think, whether or not its unit is checked, and with `afresh` when that fires.
---@field track? fun(agent: Agent, p: table, method: live.RulesPlanMethod, state: { unit: string }, key: number, afresh: boolean?)

--- An entry of scripts/add/rules/actions.lua. With `gap_ms` and `count` it is repeated, and with `queued` waited for.
---@class ActionDefinition
---@field id? integer
---@field since? integer # For the stock: the format version that brought it.
---@field params? Param[] # Those after the delay.
---@field says string
---@field perform? fun(agent: Agent, p: table, book: Book, method: live.RulesPlanMethod, methods: Methods, action: RuleAction)
---@field act? string # The Act that it starts.
---@field arguments? string[] # The parameters that its Operate gets. Left out: all.
---@field aim? Pick # Its Act's target.
---@field moves? boolean # A monster makes one move at a time.
---@field is_final? boolean # Nothing is cast while it is under way.
---@field switches? boolean # It switches its label on, or off.

---@class UnitSettings
---@field interval_ms number
---@field spread_ms number
---@field once boolean
---@field once_per_fight boolean
---@field first_wait_ms number
---@field first_spread_ms number
---@field priority number
---@field chance number

--- A row, as the host has read it.
---@class RuleRow: UnitSettings
---@field id string
---@field note string
---@field label string?
---@field active boolean
---@field conditions RuleCall[]
---@field actions RuleCall[]

---@class RuleCall
---@field verb string
---@field params table<string, any>
---@field delay_ms number
---@field formula string
---@field is_negated boolean
---@field is_alternative boolean
---@field key number # Stands for its verb and parameters, and which of the unit's equal ones it is.
---@field sort number # Stands for its verb, and which it is of how many such in the unit.

---@class RuleRows
---@field key number # The same for as long as the rows are.
---@field units RuleRow[]

---@class live.RulesPlanMethod
---@field units_of fun(monster: any): RuleRows
--- The compiled conditions and arguments, by a call's `formula`.
---@field formulas table<string, fun(agent: Agent, target: Memory|false, given: table, row: RowInHand?): any, string?>

--- One monster's rows, joined to their definitions.
---@class Book
---@field key number
---@field units RuleUnit[]
---@field by_id table<string|false, RuleUnit>
---@field listens table<string, boolean> # The events that any of its conditions waits for.
---@field tracking RuleUnit[] # Those with a condition that has `track`.
---@field hits_kept_s number # Below 0, none are.
---@field largest_box number

---@class RuleUnit
---@field id string
---@field row RuleRow
---@field order integer
---@field conditions RuleCondition[]
---@field events RuleCondition[]
---@field actions RuleAction[]
---@field only_moves boolean
---@field is_last? boolean # It waits for the monster's death.

---@class RuleCondition
---@field definition ConditionDefinition
---@field params table<string, any>
---@field key number
---@field formula string
---@field is_negated boolean
---@field is_alternative boolean

---@class RuleAction
---@field definition ActionDefinition
---@field params table<string, any>
---@field arguments string[]
---@field formula string?
---@field act string?
---@field is_queued boolean?
---@field delay_s number
---@field key number
---@field sort number
---@field place integer
---@field unit RuleUnit

---@alias UnitState state.lists.active
---@alias HeldUnit { unit: RuleUnit, state: UnitState, priority: number, event: integer }
--- Anything with the fields `action`, `key` and `sort`.
---@alias ActionMark table
