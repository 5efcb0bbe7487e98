---@meta host
-- What `require("host")` gives: all that a script can do besides changing its own agent.
-- Each function acts for the agent whose turn it is, and what it does is kept only if the turn reaches its end.

---@class hostlib
local host = {}

---@alias Stage "observe"|"retrieve"|"plan"|"act"|"operate"|"review"|"evaluate"

--- Starts a Plan, and sets `agent.plan.name`. One that is running ends first, as "interrupted".
---@param name string
---@param target Memory|false|nil
---@param reason string A short word, such as "better_plan". It goes into the trace as `why.reason`.
---@param why table? More for the trace's `why`. Build it only if `agent.watched`.
function host.start_plan(name, target, reason, why) end

--- Ends the Plan, if there is one. The main Act ends with it, as "interrupted".
---@param outcome string Such as "success" or "failure".
function host.end_plan(outcome) end

--- Makes one of the Acts in `agent.lists.beside` the one that `agent.act` is, and that the next three act on.
---@param act AgentAct? Left out: the main one.
function host.turn_to(act) end

--- Starts an Act, and sets `agent.act.name`. One that is running ends first, as "interrupted".
--- `scripts/add/hooks.lua` and then the game's hooks may refuse it, or put another Act or target in its place.
---@param name string
---@param target Memory|false|nil
---@param reason string A short word, such as "next_step". It goes into the trace as `why.reason`.
---@param why table? More for the trace's `why`. Build it only if `agent.watched`.
---@return boolean started False if a hook refused it.
---@return Memory|false target As the hooks left it.
function host.start_act(name, target, reason, why) end

--- Ends the Act, and cancels its Operates. A hook may change the outcome, or keep the Act going.
---@param outcome string Such as "success", "failure" or "timeout".
---@return string? outcome As the hooks left it; nothing if the Act goes on.
function host.end_act(outcome) end

--- Asks the game for an Operate. The host does the waiting: a later turn gets an "operate_ended" message when the game
--- finishes it or its time runs out. An agent may have 64 under way.
---@param name string One that the game declares.
---@param args table<string, any> Plain values. The game gets a vector as a position, and a memory or `agent` as its id.
---@param timeout_s number
---@return integer? ticket The message will carry it. Nothing, if a hook refused the Operate.
function host.start_operate(name, args, timeout_s) end

--- As `start_operate`, for a question that belongs to no Act.
---@param name string
---@param args table<string, any>
---@param timeout_s number
---@return integer? ticket
function host.ask_game(name, args, timeout_s) end

---@param ticket integer
---@return boolean
---@nodiscard
function host.is_under_way(ticket) end

--- Cancels one of the agent's Operates. No message comes of it.
---@param ticket integer
---@param outcome string
function host.cancel_operate(ticket, outcome) end

--- To be called before reading arguments. The table is refilled by the next call.
---@param is_trial boolean? They are only being tried, so `scatter_m` draws no random number.
---@return Asked
function host.begin_asking(is_trial) end

--- Gives every state field its first value, and empties every list but these.
---@param kept_lists string[]
function host.start_afresh(kept_lists) end

--- Remembers a Review or an event as having just happened, where the agent stands. There is one memory for each name,
--- so this refreshes any that is held.
---@param kind "review"|"event"|"count"
---@param name string
---@param score number A Review's score, or an event's amount.
---@param importance number
function host.remember(kind, name, score, importance) end

--- The memory of a Review or an event, if it is still held.
---@param kind "review"|"event"|"count"
---@param name string
---@return Memory?
---@nodiscard
function host.recall(kind, name) end

--- The memories of things with the highest `salience`, best first. The one remembered first wins a tie, and one at
--- `-math.huge` is left out. The list is refilled by the next call.
---@param count integer
---@return Memory[]
---@nodiscard
function host.most_salient(count) end

--- The memories older than this. The list is refilled by the next call.
---@param age_s number
---@return Memory[]
---@nodiscard
function host.older_than(age_s) end

--- Takes a memory out of `agent.memory`, so a loop that forgets must run from the end.
--- Every state field that held it, such as `agent.plan.target`, becomes false.
---@param memory Memory
function host.forget(memory) end

--- Teaches this agent a lesson: moves a tunable value, within its range, from this turn on.
--- The lesson is an offset on top of the Method's value, so a designer's edit still shows.
---@param path string A PATH that `tunable` lists in evaluate.lua. Any other is an error.
---@param share number Of the range: 0.1 is a tenth of it up, and -0.1 a tenth down.
---@param reason string? The Review that taught it, for the trace.
function host.adjust(path, share, reason) end

--- Counts one Review that was held against a step of an Expect, towards the run's `expects:met`.
---@param is_met boolean
function host.count_expect(is_met) end

--- Multiplies all of this agent's lessons. Those that become too small to matter are dropped.
---@param factor number 1 keeps them as they are, and 0 unlearns them.
function host.scale_lessons(factor) end

--- A number from 0 up to 1, from this agent's own stream. `math.random` draws from the same one.
--- The same seed and frames give the same numbers, whatever other agents draw.
---@return number
---@nodiscard
function host.random() end

--- A number from the normal distribution with mean 0 and deviation 1, from this agent's own stream.
---@return number
---@nodiscard
function host.normal() end

--- A row for one of `agent.lists`, with the values that its fields start from.
---@param list string
---@return table
---@nodiscard
function host.new_row(list) end

--- Lets the host skip this agent's thinks until a time. It is woken sooner by a message, an edit, a change to its own
--- properties or to globals that it reads, the death or removal of what it follows, or a different answer to any count or
--- survey of this think. Its own moving does not wake it. A think that drew a random number cannot doze, and nor can
--- one that looked, unless it saw and remembers no thing.
---@param until_s number
function host.doze(until_s) end

--- Ends by this time any doze that this think asks for. Reading an input that is not `steady` does so at once.
---@param at_s number
function host.wake_at(at_s) end

--- Whether all that this think has read so far would let it doze.
---@return boolean
---@nodiscard
function host.may_doze() end

--- Makes the agent's own moving end the doze that this think asks for.
function host.wake_if_moved() end

--- The agent does not think before this time, whatever it could have seen, unless a message or an edit comes.
---@param until_s number
function host.sleep(until_s) end

--- The agent thinks by this time, whatever its interval, and even in a sleep. One that has passed means the next tick.
---@param at_s number
function host.think_by(at_s) end

--- A number that differs from one turn to the next, for telling whether a script's working space is stale.
---@return integer
---@nodiscard
function host.turn() end

--- The agent's next think comes after a longer interval, unless a message or an edit comes.
---@param interval_s number
function host.slow(interval_s) end

--- Raises a signal to the game.
---@param name string
---@param args table<string, any>
function host.raise(name, args) end

--- Whether the game's hooks let a node of a graph start.
---@param name string
---@param target Memory|false
---@return boolean
function host.pass_node(name, target) end

--- From the next tick, its numbers are skewed by these entries of `plan.styles`, in order.
---@param styles string[]
function host.wear(styles) end

--- From the next tick, it has another mind. Only the list named `params` is kept, and its Memory.
---@param mind string
function host.become(mind) end

--- From the next tick, its mind and that list are this entity's, and its own body has none.
---@param memory Memory
function host.possess(memory) end

--- Tells the designer of something, once for each text until the next reload.
---@param warning string
function host.warn(warning) end

--- Adds a record to the trace, if anything is listening.
---@param stage Stage
---@param event string Anything but "start" and "end", which the host traces itself.
---@param fields table Plain values. A memory is written as its entity's id.
function host.trace(stage, event, fields) end

--- Shows a piece of the working behind this turn's choices, such as one candidate's score. It does nothing unless
--- `agent.watched`. Those of the "plan" stage go into the `why` of a Plan that starts, as `candidates`.
---@param stage Stage
---@param detail table Plain values. A memory is written as its entity's id.
function host.explain(stage, detail) end

--- Takes back what this turn has explained of a stage, since that is being worked out again.
---@param stage Stage
function host.explain_afresh(stage) end

return host
