---@meta _
-- What a script is given on an agent's turn. The host refills these tables for each agent, so keep none of them.

--- Only `plan`, `act`, `vars`, `lists`, `data` and the memories can be changed. They last, and go into snapshots.
--- An id above 2^53 is too large for a Lua number, so it is text: a `+`, and then its digits. It compares with `==`,
--- serves as a key, and reaches the game as the number that it is.
---@alias EntityId integer|string

---@class Agent
---@field id EntityId # The game's id for its entity.
---@field now_s number # Game time.
---@field dt_s number # The time since it last thought.
---@field think_due boolean # False on a turn that only a message has brought about.
---@field alive boolean
---@field watched boolean # Someone wants its reasons. Tables of them are worth building only then.
---@field has_learned boolean # It has lessons from `host.adjust`.
---@field has_news boolean # It has had a turn, for its messages, since it last thought.
---@field pos vector
---@field facing vector
---@field home vector # Where it first appeared, unless the game names another place.
---@field self table<PropertyName, any> # Its own properties, as the game last sent them.
---@field globals table<string, any> # The game's globals.
---@field messages Message[] # What has come since its last turn, oldest first.
---@field memory Memory[] # What it believes, in the order in which it first noticed each thing.
---@field plan AgentPlan
---@field act AgentAct
---@field vars state.vars # Methods read these as `vars.NAME`.
---@field lists state.lists # Each is an ordinary list of tables. Only the fields that are declared are kept.
---@field methods Methods # Its Methods, with any fields that the project has added.
---@field dozed integer # How many thinks the host has skipped since the last: see `host.doze`.
---@field data table<string, any> # Any plain values, tables too. It is slower than declared state.

---@class AgentPlan: state.plan
---@field name string|false # Set by `host.start_plan` and `host.end_plan`.
---@field target Memory|false

---@class AgentAct: state.act
---@field name string|false # Set by `host.start_act` and `host.end_act`.
---@field target Memory|false

---@class state.lists.beside: state.act

--- A belief about a thing, a Review, an event or a count. It may be stale or wrong.
--- It also has the properties that its kind is remembered with, and the fields that scripts declare in `state.memory`.
---@class Memory: state.memory
---@field kind KindName|"review"|"event"|"count"
---@field id EntityId? # A thing's id. It cannot be changed.
---@field name string? # A Review's, an event's or a counting sense's name.
---@field score number? # A Review's score, an event's amount, or a count.
---@field pos vector
---@field distance_m number # From the agent to `pos`.
---@field age_s number # The time since it was last refreshed.
---@field importance number
---@field salience number # How much it came to mind in the last think.
---@field ready_at_s number # When the agent has had time to react to it.
---@field alive boolean

--- News for an agent. Its `type` says which other fields it has.
---@class Message
---@field type "operate_ended"|"event"|"died"|"force_plan"|"force_act"|"review"
---@field name string # Of the Operate, event, Plan, Act or Review. "died" has none.
---@field ticket integer # "operate_ended": what `host.start_operate` gave.
---@field outcome string # "operate_ended": such as "success", "failure" or "timeout".
---@field result any # "operate_ended": what the game sent with it.
---@field at_s number # "event": when it happened, which is the start of the frame that told of it.
---@field source_id EntityId? # "event": who caused it.
---@field target_id EntityId? # "event": whom it happened to.
---@field is_source boolean # "event": whether the agent caused it.
---@field is_target boolean # "event": whether it happened to the agent.
---@field pos vector? # "event": its `pos`, or else where its target or its source is.
---@field serial integer? # "event": set once `heard_events` has kept it.
---@field data table<string, any> # "event": its other keys, such as `amount`.
---@field target Memory? # "force_plan" and "force_act": the target, if the agent remembers it.
---@field score number # "review": a score that the game imposes.

--- What an Act or an Operate came to.
---@class Review
---@field name string
---@field score number # From -1 to 1. Above 0 meets a step.

--- The agent's Methods, read-only, with every layer and lesson applied and every default filled in.
--- A table of named entries is also a list of them, sorted by name.
---@class Methods
---@field observe live.ObserveMethod
---@field retrieve live.RetrieveMethod
---@field plan live.PlanMethod
---@field acts live.Acts
---@field operates live.Operates
---@field review live.ReviewMethod
---@field evaluate live.EvaluateMethod
---@field reads string[] # The inputs that they name.
---@field faculties { [string]: Faculty, [integer]: Faculty } # Those that they use.

--- Whether all of a Method's conditions hold and, if not, the PATH from there of the part that does not.
---@alias live.Conditions fun(agent: Agent, target: Memory|false|nil): boolean, string?

--- The weighted average of a Method's considerations, from 0 to 1. With no target, those that read it count as `hope`.
--- If `shares` is given, it is filled with each one's `input`, `value` and `weight`, by name.
---@alias live.Considerations fun(agent: Agent, target: Memory|false|nil, hope: number?, shares: table?): number

--- An Operate's arguments and, if the input of one is not known, that argument's name.
---@alias live.Arguments fun(agent: Agent, target: Memory|false|nil): table<string, any>, string?

--- What the arguments that have been read since `host.begin_asking` say of themselves.
---@class Asked
---@field is_trial boolean
---@field aim "entity"|"belief"|false # One is the target itself, or something that is believed of it.
---@field argument string|false # The one that is not known.
---@field input string|false # What that reads.
---@field follows table<string, Follow>|false # Those with `follow_m`, and the entities other than the target.
---@field errands Errand[]|false # Those whose inputs have `given`.

---@alias Errand { input: Input, each: string }
---@alias Follow { pos: vector, follow_m: number, entity: EntityId?, standing: Standing? }

--- An input's value, or nil if it is not known.
---@alias live.Reader fun(agent: Agent, target: Memory|false|nil): any

---@class live.Plan
--- The best that its considerations give to any of these memories that is of its `target` kind and suits, and that
--- memory; false if there is none. The first wins a tie. `report`, if given, is told of each with its working.
--- Only the first `count` that suit are weighed.
---@field best_target fun(agent: Agent, memories: Memory[], suits: live.Conditions|false, report: fun(target: Memory, average: number, shares: table)?, count: integer?): number, Memory|false
---@field still_suits live.Conditions # Those of `suits` that read the target.

---@class live.NoticedKind
--- Sets the importance of each of these memories that is of its kind, to `scale` times its considerations.
---@field weigh fun(agent: Agent, memories: Memory[], scale: number)

--- These two go through all of a query's points that are in the running, and leave out whatever is dear. Each gives whether
--- it has left anything out. Without a count they only run the other queries that they read.
---@class live.PositionQuery
---@field sift_points fun(agent: Agent, target: Memory|false, count: integer?, report: fun(point: integer, unmet: string)?): boolean
---@field score_points fun(agent: Agent, target: Memory|false, count: integer?, report: fun(point: integer, score: number, shares: table)?): boolean
