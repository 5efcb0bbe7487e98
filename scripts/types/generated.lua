---@meta _
-- `hotwit types` writes this file from scripts/ and games/. Change those and run it again.

--- What the agent notices, and how well it remembers.
---@class ObserveMethod
---@field extends? string # The mind whose file of this name it starts from.
---@field game? GameName # The file in games/ that this mind is checked against. Required.
---@field body? KindName # The agent's own kind, for checking `self.` inputs.
---@field life? PropertyName # A property, such as `hp`. Whatever has 0 or less of it is dead, the agent included.
---@field senses? table<string, Sense|false> # How the agent takes the world in.
---@field kinds? table<KindName, NoticedKind|false> # The kinds of thing that it notices.
---@field events? table<EventName, HeardEvent|false> # The events that it notices.
---@field delay_s? number # Reaction time: how long a new memory stays out of planning. Range: 0 to 60 s. Default: 0.
---@field forget_s? number # How long a memory lasts without being refreshed. Range: 0 to 86400 s. Default: 10.
---@field forgets_missing? boolean # Whether to forget at once what is seen dead, or is not where it was when the agent looks there. Default: true.
---@field capacity? integer # How many memories it keeps. Range: 1 to 256. Default: 16.
---@field review_importance? number # How much a Review's memory matters. Range: 0 to 10. Default: 1.

---@class Sense
---@field range_m? number # How far it reaches. Range: 0 to 10000 m. Default: 20.
---@field angle_deg? number # The view cone's full width. Range: 0 to 360 °. Default: 360.
---@field line_of_sight? boolean # Whether walls block it. Default: true.
---@field attention? integer # How many things it takes in, nearest first. Range: 1 to 128. Default: 8.
---@field error? number # How far `estimated` properties are misjudged at full range: 0.2 is about 20%. Range: 0 to 2. Default: 0.
---@field position_error_m? number # How far positions are misjudged at full range. Range: 0 to 100 m. Default: 0.
---@field kinds? KindName|KindName[] # The kinds that it picks up. Left out: every noticed kind.

---@class NoticedKind
---@field properties? PropertyName|PropertyName[] # The properties that are remembered. Left out: all that the game declares.
---@field estimated? PropertyName|PropertyName[] # The properties that a sense's `error` spoils.
---@field importance? number # How much a memory of this kind matters. Range: 0 to 10. Default: 0.5.
---@field consider? table<string, Consideration|false> # Scales the importance of each one.

---@class Consideration
---@field input? InputName # What to look at. An input that is not known counts as `from`. Required.
---@field from? number # The input that counts for nothing. Default: 0.
---@field to? number # The input that counts in full. It may be below `from`. Default: 1.
---@field curve? CurveName # How the values between are bent. Default: "linear".
---@field weight? number # Its weight in the average of the considerations. Range: 0 to 10. Default: 1.
---@field gate? boolean # Multiplies the average instead of joining it, so that a 0 rules the choice out. Default: false.
---@field exponent? number # For the `polynomial` curve. Range: 0.1 to 10. Default: 2.
---@field midpoint? number # For `logistic`, `bell` and `step`. Range: 0 to 1. Default: 0.5.
---@field steepness? number # For `logistic` and `bell`. Range: 0.1 to 100. Default: 10.
---@field points? number[][] # For the `points` curve, such as `{ { 0, 0 }, { 0.3, 1 }, { 1, 0.5 } }`.

---@class HeardEvent
---@field hearing_m? number # How far away it is heard when it happens to someone else. At 0, only its target hears it. Range: 0 to 10000 m. Default: 0.
---@field reveals_source? boolean # Whether its source is remembered, as if seen. Default: true.
---@field importance? number # Of its memory. At 0 it leaves none. Range: 0 to 10. Default: 0.5.

--- Which memories come to mind.
---@class RetrieveMethod
---@field extends? string # The mind whose file of this name it starts from.
---@field count? integer # How many memories the Planner gets. Range: 1 to 256. Default: 4.
---@field recency? number # The weight of having been sensed lately. Range: 0 to 10. Default: 1.
---@field importance? number # The weight of the Observer's importance. Range: 0 to 10. Default: 1.
---@field relevance? number # The weight of being near, and of suiting the current Plan. Range: 0 to 10. Default: 1.
---@field half_life_s? number # The age at which recency counts half. Range: 0.01 to 3600 s. Default: 5.
---@field near_m? number # The distance at which nearness counts half. Range: 0.01 to 10000 m. Default: 10.

--- How the agent chooses what to pursue.
---@class PlanMethod
---@field extends? string # The mind whose file of this name it starts from.
---@field kind? PlannerName # The planner: a file in scripts/planners/. Required.
---@field think_interval_s? number # The time between thinks. At 0 the agent thinks on every frame. Range: 0 to 3600 s. Default: 0.25.
---@field death_act? string # The Act to run on dying.

--- How the agent chooses what to pursue.
---@class UtilityPlanMethod: PlanMethod
---@field kind? "utility"
---@field switch_margin? number # How much better another plan must score to replace the current one. Range: 0 to 1. Default: 0.1.
---@field noise? number # The most luck that is added to a score when choosing afresh. At 0 the best plan always wins. Range: 0 to 1. Default: 0.
---@field plans? table<string, Plan|false> # What the agent may set out to do.

---@class Plan
---@field weight? number # Multiplies the score. At 0 it is never chosen. Range: 0 to 10. Default: 1.
---@field target? KindName # The kind of thing that the plan is about.
---@field when? table<string, Condition|false> # The plan is open only while all of these hold.
---@field suits? table<string, Condition|false> # A memory can be the target only while all of these hold for it.
---@field consider? table<string, Consideration|false> # What makes the plan attractive. With none, it scores its weight.
---@field hope? number # What a consideration of the target counts for while a target is still to be found. Range: 0 to 1. Default: 0.5.
---@field expect? Step[] # The steps that the agent expects to go through. Length: at least 1. Required.

---@class Condition
---@field input? InputName # What to look at. An input that is not known fails every test but `is_not`. Required.
---@field below? number # Holds when the input is less than this.
---@field at_most? number # Holds when the input is this or less.
---@field above? number # Holds when the input is more than this.
---@field at_least? number # Holds when the input is this or more.
---@field is? number|string|boolean # Holds when the input equals this.
---@field is_not? number|string|boolean # Holds when the input is anything else.
---@field has? number|string|boolean # Holds when the input is a list with this in it.

---@class Step
---@field act? string # What to do. Required.
---@field review? string # The Review that meets the step by scoring above 0. Without one, the Act's success meets it.
---@field finds_target? boolean # On a first step: the plan may start without a target, and skips this step when it has one. Default: false.
---@field on_miss? Lesson # What the agent learns when the Review misses.
---@field on_met? Lesson # What the agent learns when the Review is met.

---@class Lesson
---@field raise? string|string[] # The tunable values that go up.
---@field lower? string|string[] # The tunable values that go down.

--- Steps in a designer's terms, by name.
---@class Acts
---@field extends? string # The mind whose file of this name it starts from.
---@field [string] Act|false

---@class Act
---@field operates? string|string[] # The entries of operates.lua to go through, in order.
---@field after? "finish"|"repeat"|"hold" # After the last Operate: succeed, start the list again, or stay until something else ends the Act. Default: "finish".
---@field when? table<string, Condition|false> # It can start only if all of these hold.
---@field done_when? table<string, Condition|false> # It succeeds as soon as all of these hold.
---@field fail_when? table<string, Condition|false> # It fails as soon as all of these hold.
---@field lasts_s? number # It succeeds after this long. Range: 0 to 86400 s.
---@field timeout_s? number # It gives up after this long. Range: 0 to 86400 s.
---@field interruptible? boolean # Whether a change of plan may cut it short. Default: true.
---@field interrupted_by? string|string[] # The plans that may cut it short even when it is not `interruptible`.

--- Requests to the game, with their arguments, by name.
---@class Operates
---@field extends? string # The mind whose file of this name it starts from.
---@field [string] Operate|false

---@class Operate
---@field operate? GameOperateName # The game's Operate. Left out: the entry's name.
---@field args? table<string, Argument|number|string|boolean|number[]> # Each is a plain value, or is read from an input.
---@field when? table<string, Condition|false> # It is skipped unless all of these hold.
---@field timeout_s? number # It is cancelled if the game has not finished it by then. Range: 0.001 to 86400 s. Default: 30.
---@field waits? boolean # Whether the Act waits for it. If not, it runs beside the rest. Default: true.
---@field optional? boolean # Whether the Act goes on when it fails. Default: false.

---@class Argument
---@field input? InputName # Where the value comes from. If it is not known, the Operate fails. Required.
---@field times? number # Multiplies a number.
---@field plus? number # Is then added to it.
---@field scatter_m? number # Moves a position to a random point on the ground within this distance. Range: 0 to 10000 m.

--- How the agent judges what it did.
---@class ReviewMethod
---@field extends? string # The mind whose file of this name it starts from.
---@field reviews? table<string, ReviewDefinition|false> # The conclusions that the agent can draw.

---@class ReviewDefinition
---@field act? string|string[] # The Acts that it follows.
---@field operate? string|string[] # The entries of operates.lua that it follows.
---@field when? table<string, Condition|false> # It is made only if all of these hold at the end.
---@field measure? MeasureName # What to look at; `truth.` reads the target's real property. Left out: 1 for success, else -1.
---@field compare? "after"|"change" # Whether to score the measure at the end, or how much it changed. Default: "after".
---@field bad? number # The measure that scores -1. One that is not known does too. Default: 0.
---@field good? number # The measure that scores 1. Default: 1.

--- What may change, within a match and from a designer's scores.
---@class EvaluateMethod
---@field extends? string # The mind whose file of this name it starts from.
---@field learning_rate? number # The share of its range that one plain lesson moves a value. At 0 the agent does not learn. Range: 0 to 1. Default: 0.1.
---@field drift_per_s? number # How fast lessons fade: 0.01 halves one in about 70 seconds. Range: 0 to 1 /s. Default: 0.005.
---@field tunable? (Tunable|string)[] # The values that lessons and a designer's scores may move.
---@field metrics? MetricName[] # The game's metrics that describe a run, for tuning from scores.

---@class Tunable
---@field path? string # The value, such as `plan.switch_margin`. Required.
---@field min? number # The least that it may become. Left out: the field's own least.
---@field max? number # The most. Left out: the field's own most.

--- What a game offers. Methods are checked against it.
---@class Game
---@field kinds? table<string, GameKind|string|false> # The kinds of entity.
---@field globals? table<string, GameProperty|"number"|"boolean"|"text"|"list"|false> # What every agent knows, such as `match.time_left_s`.
---@field events? table<string, string|false> # What can happen, each with a line of help.
---@field operates? table<string, GameOperate|string|false> # What an agent can ask for.
---@field metrics? table<string, string|false> # What the game measures about a run, each with a line of help.

---@class GameKind
---@field help? string # A line for designers. Default: "".
---@field properties? table<string, GameProperty|"number"|"boolean"|"text"|"list"|false> # What the game sends in `props`.

---@class GameProperty
---@field type? "number"|"boolean"|"text"|"list" # What it holds. Required.
---@field options? string[] # For text: the values that it can have, if they are few.
---@field help? string # A line for designers. Default: "".

---@class GameOperate
---@field help? string # A line for designers. Default: "".
---@field args? table<string, GameArgument|"number"|"boolean"|"text"|"position"|"entity"|false> # Its arguments.

---@class GameArgument
---@field type? "number"|"boolean"|"text"|"position"|"entity" # What it holds. Required.
---@field options? string[] # For text: the values that it can have, if they are few.
---@field optional? boolean # Whether a Method may leave it out. Default: false.
---@field help? string # A line for designers. Default: "".

---@alias CurveName
---| "bell" # Highest at `midpoint`, and as narrow as `steepness`.
---| "linear" # A straight line.
---| "logistic" # An S around `midpoint`, as sharp as `steepness`.
---| "points" # Straight lines through `points`, each an x and a y from 0 to 1.
---| "polynomial" # Starts slowly when `exponent` is above 1, and quickly when it is below.
---| "step" # 0 below `midpoint`, and 1 from there on.

---@alias PlannerName
---| "utility" # Weighs its options, and learns within a match.

---@alias GameName
---| string
---| "fishing"

---@alias KindName
---| string
---| "angler" # Stands on the shore, and does one thing at a time.
---| "fish" # The bigger it is, the rarer, deeper and warier.

---@alias PropertyName
---| string
---| "bait" # What is on the hook.
---| "big_fish" # How many of those weighed 5 kg or more.
---| "catches" # Fish landed so far.
---| "drone_charges" # Flights left, of 3.
---| "has_bite" # Whether a fish has the bait in its mouth, and waits to be struck.
---| "lead_kg" # How far ahead of the best rival; negative when behind.
---| "line" # How the line stands.
---| "size_kg" # From 0.3 to 12.5.
---| "total_kg" # What they all weigh.

---@alias EventName
---| string
---| "bite" # The source has taken the target's bait, and will hold it for 2.5 s.
---| "sighting" # The target's drone has seen the source.
---| "splash" # The source, a big fish, has broken the surface.

---@alias GameOperateName
---| string
---| "cast" # Throws the bait up to 34 m. The longer the cast, the wider it strays.
---| "change_bait" # Takes 2 s, unless that bait is on already.
---| "fly_drone" # Spends a charge to fly out and back. Sights the three heaviest fish within 18 m of where it turns.
---| "reel" # Brings a hooked fish in. Fails if it throws the hook or breaks the line.
---| "strike" # Sets the hook in a biting fish, or scares it off.
---| "turn" # Turns at 90° a second.
---| "wait" # Waits for a bite.
---| "walk" # Walks along the shore at 2 m/s.

---@alias MetricName
---| string
---| "big_fish" # Fish of 5 kg or more landed.
---| "big_fish_share" # The share of the catches that were big.
---| "casts" # Casts made.
---| "catches" # Fish landed.
---| "drone_uses" # Drone flights.
---| "lead_kg" # How far ahead of the best rival; negative when behind.
---| "lost_fish" # Fish that bit and got away.
---| "plan_switches" # How often one plan gave way to a different one.
---| "search_share" # The share of the match spent on Acts begun with no target.
---| "total_kg" # What they weigh.

---@alias InputName
---| string
---| "act.elapsed_s" # How long the current Act has been running.
---| "event.bite.age_s" # How long since this event was last heard; endless if it is not remembered.
---| "event.sighting.age_s" # How long since this event was last heard; endless if it is not remembered.
---| "event.splash.age_s" # How long since this event was last heard; endless if it is not remembered.
---| "match.time_left_s" # Until the weigh-in.
---| "memory.angler.count" # How many of this kind are remembered.
---| "memory.angler.nearest_m" # How far away the nearest of this kind is believed to be; endless if none is remembered.
---| "memory.fish.count" # How many of this kind are remembered.
---| "memory.fish.nearest_m" # How far away the nearest of this kind is believed to be; endless if none is remembered.
---| "plan.elapsed_s" # How long the current Plan has been held.
---| "plan.has_target" # Whether the current Plan has a target.
---| "random" # From 0 to 1, drawn afresh from the agent's own stream each time it is read.
---| "review.*.score" # The latest score of this Review, or 0 if it is not remembered.
---| "self.bait" # What is on the hook.
---| "self.big_fish" # How many of those weighed 5 kg or more.
---| "self.catches" # Fish landed so far.
---| "self.drone_charges" # Flights left, of 3.
---| "self.has_bite" # Whether a fish has the bait in its mouth, and waits to be struck.
---| "self.heading_deg" # Which way the agent faces: 0 along +x, 90 along +z.
---| "self.home" # The agent's home: where it first appeared, unless the game names another.
---| "self.home_distance_m" # How far the agent is from home.
---| "self.lead_kg" # How far ahead of the best rival; negative when behind.
---| "self.line" # How the line stands.
---| "self.pos" # Where the agent is.
---| "self.size_kg" # From 0.3 to 12.5.
---| "self.total_kg" # What they all weigh.
---| "target" # The target itself.
---| "target.age_s" # How long since the target was last sensed.
---| "target.alive" # Whether the target was alive when last sensed.
---| "target.away" # The point 10 m from the agent, straight away from the target.
---| "target.bait" # What is on the hook.
---| "target.big_fish" # How many of those weighed 5 kg or more.
---| "target.catches" # Fish landed so far.
---| "target.distance_m" # How far away the target is believed to be.
---| "target.drone_charges" # Flights left, of 3.
---| "target.has_bite" # Whether a fish has the bait in its mouth, and waits to be struck.
---| "target.heading_deg" # Which way the target lies: 0 along +x, 90 along +z.
---| "target.importance" # How important the Observer found the target.
---| "target.kind" # What kind of thing the target is.
---| "target.lead_kg" # How far ahead of the best rival; negative when behind.
---| "target.line" # How the line stands.
---| "target.misses" # How many plans about the target have failed.
---| "target.pos" # Where the target is believed to be.
---| "target.size_kg" # From 0.3 to 12.5.
---| "target.total_kg" # What they all weigh.
---| "time_s" # Game time since the host started.

---@alias MeasureName
---| InputName
---| "truth.bait" # What is on the hook.
---| "truth.big_fish" # How many of those weighed 5 kg or more.
---| "truth.catches" # Fish landed so far.
---| "truth.drone_charges" # Flights left, of 3.
---| "truth.has_bite" # Whether a fish has the bait in its mouth, and waits to be struck.
---| "truth.lead_kg" # How far ahead of the best rival; negative when behind.
---| "truth.line" # How the line stands.
---| "truth.size_kg" # From 0.3 to 12.5.
---| "truth.total_kg" # What they all weigh.

--- What the agent notices, and how well it remembers.
---@class live.ObserveMethod
---@field game string # The file in games/ that this mind is checked against.
---@field body? string # The agent's own kind, for checking `self.` inputs.
---@field life? string # A property, such as `hp`. Whatever has 0 or less of it is dead, the agent included.
---@field senses { [string]: live.Sense, [integer]: live.Sense } # How the agent takes the world in.
---@field kinds { [string]: live.NoticedKind, [integer]: live.NoticedKind } # The kinds of thing that it notices.
---@field events { [string]: live.HeardEvent, [integer]: live.HeardEvent } # The events that it notices.
---@field delay_s number # Reaction time: how long a new memory stays out of planning.
---@field forget_s number # How long a memory lasts without being refreshed.
---@field forgets_missing boolean # Whether to forget at once what is seen dead, or is not where it was when the agent looks there.
---@field capacity integer # How many memories it keeps.
---@field review_importance number # How much a Review's memory matters.

---@class live.Sense
---@field name string # Its key.
---@field index integer # Its place among the entries, which are sorted by name.
---@field range_m number # How far it reaches.
---@field angle_deg number # The view cone's full width.
---@field line_of_sight boolean # Whether walls block it.
---@field attention integer # How many things it takes in, nearest first.
---@field error number # How far `estimated` properties are misjudged at full range: 0.2 is about 20%.
---@field position_error_m number # How far positions are misjudged at full range.
---@field kinds? string[] # The kinds that it picks up. Left out: every noticed kind.

---@class live.NoticedKind
---@field name string # Its key.
---@field index integer # Its place among the entries, which are sorted by name.
---@field properties? string[] # The properties that are remembered. Left out: all that the game declares.
---@field estimated string[] # The properties that a sense's `error` spoils.
---@field importance number # How much a memory of this kind matters.
---@field consider live.Considerations|false # Scales the importance of each one.

---@class live.Consideration
---@field name string # Its key.
---@field index integer # Its place among the entries, which are sorted by name.
---@field input string # What to look at. An input that is not known counts as `from`.
---@field from number # The input that counts for nothing.
---@field to number # The input that counts in full. It may be below `from`.
---@field curve string # How the values between are bent.
---@field weight number # Its weight in the average of the considerations.
---@field gate boolean # Multiplies the average instead of joining it, so that a 0 rules the choice out.
---@field exponent number # For the `polynomial` curve.
---@field midpoint number # For `logistic`, `bell` and `step`.
---@field steepness number # For `logistic` and `bell`.
---@field points number[][] # For the `points` curve, such as `{ { 0, 0 }, { 0.3, 1 }, { 1, 0.5 } }`.

---@class live.HeardEvent
---@field name string # Its key.
---@field index integer # Its place among the entries, which are sorted by name.
---@field hearing_m number # How far away it is heard when it happens to someone else. At 0, only its target hears it.
---@field reveals_source boolean # Whether its source is remembered, as if seen.
---@field importance number # Of its memory. At 0 it leaves none.

--- Which memories come to mind.
---@class live.RetrieveMethod
---@field count integer # How many memories the Planner gets.
---@field recency number # The weight of having been sensed lately.
---@field importance number # The weight of the Observer's importance.
---@field relevance number # The weight of being near, and of suiting the current Plan.
---@field half_life_s number # The age at which recency counts half.
---@field near_m number # The distance at which nearness counts half.

--- How the agent chooses what to pursue.
---@class live.PlanMethod
---@field kind string # The planner: a file in scripts/planners/.
---@field think_interval_s number # The time between thinks. At 0 the agent thinks on every frame.
---@field death_act? string # The Act to run on dying.

--- How the agent chooses what to pursue.
---@class live.UtilityPlanMethod: live.PlanMethod
---@field switch_margin number # How much better another plan must score to replace the current one.
---@field noise number # The most luck that is added to a score when choosing afresh. At 0 the best plan always wins.
---@field plans { [string]: live.Plan, [integer]: live.Plan } # What the agent may set out to do.

---@class live.Plan
---@field name string # Its key.
---@field index integer # Its place among the entries, which are sorted by name.
---@field weight number # Multiplies the score. At 0 it is never chosen.
---@field target? string # The kind of thing that the plan is about.
---@field when live.Conditions|false # The plan is open only while all of these hold.
---@field suits live.Conditions|false # A memory can be the target only while all of these hold for it.
---@field consider live.Considerations|false # What makes the plan attractive. With none, it scores its weight.
---@field hope number # What a consideration of the target counts for while a target is still to be found.
---@field expect live.Step[] # The steps that the agent expects to go through.

---@class live.Condition
---@field name string # Its key.
---@field index integer # Its place among the entries, which are sorted by name.
---@field input string # What to look at. An input that is not known fails every test but `is_not`.
---@field below? number # Holds when the input is less than this.
---@field at_most? number # Holds when the input is this or less.
---@field above? number # Holds when the input is more than this.
---@field at_least? number # Holds when the input is this or more.
---@field is? number|string|boolean # Holds when the input equals this.
---@field is_not? number|string|boolean # Holds when the input is anything else.
---@field has? number|string|boolean # Holds when the input is a list with this in it.

---@class live.Step
---@field act string # What to do.
---@field review? string # The Review that meets the step by scoring above 0. Without one, the Act's success meets it.
---@field finds_target boolean # On a first step: the plan may start without a target, and skips this step when it has one.
---@field on_miss live.Lesson # What the agent learns when the Review misses.
---@field on_met live.Lesson # What the agent learns when the Review is met.

---@class live.Lesson
---@field raise string[] # The tunable values that go up.
---@field lower string[] # The tunable values that go down.

--- Steps in a designer's terms, by name.
---@class live.Acts
---@field [string] live.Act
---@field [integer] live.Act

---@class live.Act
---@field name string # Its key.
---@field index integer # Its place among the entries, which are sorted by name.
---@field operates string[] # The entries of operates.lua to go through, in order.
---@field after "finish"|"repeat"|"hold" # After the last Operate: succeed, start the list again, or stay until something else ends the Act.
---@field when live.Conditions|false # It can start only if all of these hold.
---@field done_when live.Conditions|false # It succeeds as soon as all of these hold.
---@field fail_when live.Conditions|false # It fails as soon as all of these hold.
---@field lasts_s? number # It succeeds after this long.
---@field timeout_s? number # It gives up after this long.
---@field interruptible boolean # Whether a change of plan may cut it short.
---@field interrupted_by string[] # The plans that may cut it short even when it is not `interruptible`.

--- Requests to the game, with their arguments, by name.
---@class live.Operates
---@field [string] live.Operate
---@field [integer] live.Operate

---@class live.Operate
---@field name string # Its key.
---@field index integer # Its place among the entries, which are sorted by name.
---@field operate? string # The game's Operate. Left out: the entry's name.
---@field args live.Arguments # Each is a plain value, or is read from an input.
---@field when live.Conditions|false # It is skipped unless all of these hold.
---@field timeout_s number # It is cancelled if the game has not finished it by then.
---@field waits boolean # Whether the Act waits for it. If not, it runs beside the rest.
---@field optional boolean # Whether the Act goes on when it fails.

---@class live.Argument
---@field name string # Its key.
---@field index integer # Its place among the entries, which are sorted by name.
---@field input string # Where the value comes from. If it is not known, the Operate fails.
---@field times? number # Multiplies a number.
---@field plus? number # Is then added to it.
---@field scatter_m? number # Moves a position to a random point on the ground within this distance.

--- How the agent judges what it did.
---@class live.ReviewMethod
---@field reviews { [string]: live.ReviewDefinition, [integer]: live.ReviewDefinition } # The conclusions that the agent can draw.

---@class live.ReviewDefinition
---@field name string # Its key.
---@field index integer # Its place among the entries, which are sorted by name.
---@field act string[] # The Acts that it follows.
---@field operate string[] # The entries of operates.lua that it follows.
---@field when live.Conditions|false # It is made only if all of these hold at the end.
---@field measure? live.Reader # What to look at; `truth.` reads the target's real property. Left out: 1 for success, else -1.
---@field compare "after"|"change" # Whether to score the measure at the end, or how much it changed.
---@field bad number # The measure that scores -1. One that is not known does too.
---@field good number # The measure that scores 1.

--- What may change, within a match and from a designer's scores.
---@class live.EvaluateMethod
---@field learning_rate number # The share of its range that one plain lesson moves a value. At 0 the agent does not learn.
---@field drift_per_s number # How fast lessons fade: 0.01 halves one in about 70 seconds.
---@field tunable live.Tunable[] # The values that lessons and a designer's scores may move.
---@field metrics string[] # The game's metrics that describe a run, for tuning from scores.

---@class live.Tunable
---@field path string # The value, such as `plan.switch_margin`.
---@field min? number # The least that it may become. Left out: the field's own least.
---@field max? number # The most. Left out: the field's own most.

---@class state.plan
---@field forced any # Declared in scripts/planner.lua.
---@field luck number # Declared in scripts/planners/utility.lua.
---@field reason any # Declared in scripts/planner.lua.
---@field started_s number # Declared in scripts/planner.lua.
---@field step number # Declared in scripts/planners/utility.lua.
---@field target any # Declared in scripts/planner.lua.
---@field verdict any # Declared in scripts/planners/utility.lua.

---@class state.act
---@field asked any # Declared in scripts/actor.lua.
---@field outcome any # Declared in scripts/actor.lua.
---@field reason any # Declared in scripts/actor.lua.
---@field started_s number # Declared in scripts/actor.lua.
---@field step number # Declared in scripts/operator.lua.
---@field target any # Declared in scripts/actor.lua.
---@field waiting_for number # Declared in scripts/operator.lua.

---@class state.vars

---@class state.memory
---@field bait any # What is on the hook.
---@field bias number # Declared in scripts/observer.lua.
---@field big_fish any # How many of those weighed 5 kg or more.
---@field catches any # Fish landed so far.
---@field drone_charges any # Flights left, of 3.
---@field has_bite any # Whether a fish has the bait in its mouth, and waits to be struck.
---@field lead_kg any # How far ahead of the best rival; negative when behind.
---@field line any # How the line stands.
---@field misses number # Declared in scripts/planners/utility.lua.
---@field size_kg any # From 0.3 to 12.5.
---@field total_kg any # What they all weigh.
