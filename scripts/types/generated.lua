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
---@field box? Box # A box that turns with the agent, at any height, in place of the range and the angle.
---@field range_m? number # How far it reaches. Range: 0 to 10000 m. Default: 20.
---@field angle_deg? number # The view cone's full width. Range: 0 to 360 °. Default: 360.
---@field faction? string # It picks up only those whose `faction` property is this. `own` and `other` go by the agent's.
---@field counts? boolean # It remembers only how many it finds, for the input `sense.NAME.count`. Attention is no limit to that. Default: false.
---@field line_of_sight? boolean # Whether walls block it. Default: true.
---@field attention? integer # How many things it takes in, nearest first. Range: 1 to 128. Default: 8.
---@field error? number # How far `estimated` properties are misjudged at full range: 0.2 is about 20%. Range: 0 to 2. Default: 0.
---@field position_error_m? number # How far positions are misjudged at full range. Range: 0 to 100 m. Default: 0.
---@field kinds? KindName|KindName[] # The kinds that it picks up. Left out: every noticed kind.

---@class Box
---@field ahead_m? number # How far it reaches in front of the agent. Range: -10000 to 10000 m. Default: 0.
---@field behind_m? number # How far behind. Below 0, it starts that far in front. Range: -10000 to 10000 m. Default: 0.
---@field left_m? number # How far towards -z, for an agent that faces +x. Range: -10000 to 10000 m. Default: 0.
---@field right_m? number # How far the other way. Range: -10000 to 10000 m. Default: 0.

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
---@class AggroPlanMethod: PlanMethod
---@field kind? "aggro"
---@field leash_full_m? number # Up to this far from home, the leash takes nothing off its aggro. Range: 0 to 10000 m. Default: 2.5.
---@field leash_zero_m? number # From this far from home, only hits keep it angry. Range: 0 to 10000 m. Default: 15.
---@field chase_full_m? number # A target this near rouses it in full. Range: 0 to 10000 m. Default: 4.
---@field chase_zero_m? number # A target this far away does not rouse it. Range: 0 to 10000 m. Default: 11.
---@field give_up_below? number # With less aggro than this it drops its target. Range: 0 to 1. Default: 0.15.
---@field hit_boost? number # The aggro that each hit adds. Range: 0 to 1. Default: 0.25.
---@field boost_decay_per_s? number # How fast that wears off. Range: 0 to 100 /s. Default: 0.15.
---@field consider_m? number # The distance at which nearness stops adding to a target's score. It is no cut-off. Range: 0 to 10000 m. Default: 10.
---@field player_priority? number # What a player scores for being one. Range: 0 to 1. Default: 0.05.
---@field player_bias_max? number # What a player scores besides, at full aggro, when a companion is about as near. Range: 0 to 1. Default: 0.35.
---@field gap_full_m? number # That bias is full while their distances differ by this or less. Range: 0 to 10000 m. Default: 0.2.
---@field gap_zero_m? number # It is gone when they differ by this. Range: 0 to 10000 m. Default: 1.
---@field switch_margin? number # How much better another target must score to replace the held one. Range: 0 to 1. Default: 0.1.
---@field recall_s? number # How long something that is no longer sensed can still be a target. Range: 0 to 3600 s. Default: 0.
---@field attack_range_m? number # It attacks within this distance. Range: 0 to 10000 m. Default: 1.5.
---@field attack_release_m? number # Once attacking, it keeps on until the target is this much beyond that. Range: 0 to 10000 m. Default: 0.5.
---@field hard_leash_m? number # Farther from home than this, it turns back whatever happens. Range: 0 to 10000 m. Default: 16.
---@field lose_target_m? number # A target that stays beyond this for `lose_target_s` is lost. Range: 0 to 10000 m. Default: 14.
---@field lose_target_s? number # See `lose_target_m`. Range: 0 to 3600 s. Default: 1.5.
---@field return_lock_s? number # After dropping a target it takes none for this long, even when hit. Range: 0 to 3600 s. Default: 1.2.
---@field soft_return_m? number # With nothing to fight, it goes home if it is farther away than this. Range: 0 to 10000 m. Default: 6.
---@field resume_above? number # On its way home it fights again only with this much aggro, and within `soft_return_m`. 0 turns that off. Range: 0 to 1. Default: 0.5.
---@field home_scatter_m? number # It returns to a random point this near to home, so that a pack does not stack. Range: 0 to 10000 m. Default: 2.
---@field arrive_m? number # It has arrived when it is this near to that point. Range: 0 to 10000 m. Default: 1.
---@field player? KindName # The kind that gets the priority and the bias.
---@field companion? KindName # The other kind that it fights.
---@field hit? EventName # The event that adds `hit_boost`.
---@field acts? AggroActs # The Act that carries out each state.
---@field expect? Step[] # The Reviews that it expects of its Acts, and what to learn from them.

---@class AggroActs
---@field idle? string # With nothing to fight. Default: "idle".
---@field walk? string # To reach its target. Default: "walk".
---@field attack? string # Within range. Default: "attack".
---@field return? string # To go home. Default: "return".

---@class Step
---@field act? string # What to do. Required.
---@field review? string # The Review that meets the step by scoring above 0. Without one, the Act's success meets it.
---@field finds_target? boolean # On a first step: the plan may start without a target, and skips this step when it has one. Default: false.
---@field on_miss? Lesson # What the agent learns when the Review misses.
---@field on_met? Lesson # What the agent learns when the Review is met.

---@class Lesson
---@field raise? string|string[] # The tunable values that go up.
---@field lower? string|string[] # The tunable values that go down.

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
---@field dials? table<string, Dial|false> # Sliders in the editor, each of which moves several values together.

---@class Tunable
---@field path? string # The value, such as `plan.switch_margin`. Required.
---@field min? number # The least that it may become. Left out: the field's own least.
---@field max? number # The most. Left out: the field's own most.

---@class Dial
---@field low? string # A word for one end, such as `careful`. Default: "low".
---@field high? string # A word for the other, such as `bold`. Default: "high".
---@field moves? DialMove[] # The values that it moves. In the middle, each is as it has been set.

---@class DialMove
---@field path? string # The value, such as `plan.noise`. Required.
---@field low? number # What it is at the dial's low end. Required.
---@field high? number # What it is at the high end. It may be below `low`. Required.

--- What a game offers. Methods are checked against it.
---@class Game
---@field play? GamePlay # How tuning launches the game to play one run.
---@field kinds? table<string, GameKind|string|false> # The kinds of entity.
---@field globals? table<string, GameProperty|"number"|"boolean"|"text"|"list"|false> # What every agent knows, such as `match.time_left_s`.
---@field events? table<string, string|false> # What can happen, each with a line of help.
---@field operates? table<string, GameOperate|string|false> # What an agent can ask for.
---@field metrics? table<string, string|false> # What the game measures about a run, each with a line of help.
---@field scenery? GameScenery[] # Rectangles of ground that the editor draws, later ones on top.

---@class GamePlay
---@field command? string[] # The program and its arguments. It is started in the project's folder, without a shell. Length: at least 1. Required.
---@field timeout_s? number # An unattended run that takes longer is stopped, and the search with it. Range: 0.1 to 86400 s. Default: 120.

---@class GameKind
---@field draw? GameDrawing # How the editor draws it. No agent knows of this.
---@field help? string # A line for designers. Default: "".
---@field properties? table<string, GameProperty|"number"|"boolean"|"text"|"list"|false> # What the game sends in `props`.

---@class GameDrawing
---@field shape? "circle"|"arrow"|"square"|"diamond" # Left out: an arrow for an agent, and a circle for anything else.
---@field outline? number[][] # The corners of your own shape, each as `{ ahead, right }` in radii. It takes the place of `shape`.
---@field color? string # As in CSS, such as `#e8a04c` or `teal`.
---@field radius_m? number # Its size. Range: 0 to 10000 m. Default: 0.5.
---@field size_by? string # A property that multiplies its area.
---@field bar? string # A property, such as `hp`, that is shown as a bar while it is not full.
---@field bar_max? string # The property that fills that bar. Left out: it is full at 1.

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

---@class GameScenery
---@field from? number[] # One corner, as `{ x, z }`. Length: 2. Required.
---@field to? number[] # The opposite corner. Length: 2. Required.
---@field color? string # As in CSS, such as `#e8a04c` or `teal`.
---@field label? string # Written in its corner.

---@alias CurveName
---| "bell" # Highest at `midpoint`, and as narrow as `steepness`.
---| "linear" # A straight line.
---| "logistic" # An S around `midpoint`, as sharp as `steepness`.
---| "points" # Straight lines through `points`, each an x and a y from 0 to 1.
---| "polynomial" # Starts slowly when `exponent` is above 1, and quickly when it is below.
---| "step" # 0 below `midpoint`, and 1 from there on.

---@alias PlannerName
---| "aggro" # An action-RPG enemy: it picks a target, chases it as far as its leash allows, and goes home.
---| "utility" # Weighs its options, and learns within a match.

---@alias GameName
---| string
---| "dungeon"
---| "fishing"

---@alias KindName
---| string
---| "angler" # Stands on the shore, and does one thing at a time.
---| "companion" # The hero who follows the player.
---| "enemy" # A monster.
---| "fish" # The bigger it is, the rarer, deeper and warier.
---| "player" # The hero whom a person would play.

---@alias PropertyName
---| string
---| "bait" # What is on the hook.
---| "big_fish" # How many of those weighed 5 kg or more.
---| "catches" # Fish landed so far.
---| "drone_charges" # Flights left, of 3.
---| "faction" # Its side, such as monsters or heroes.
---| "has_bite" # Whether a fish has the bait in its mouth, and waits to be struck.
---| "hp" # It is dead at 0 or less.
---| "lead_kg" # How far ahead of the best rival; negative when behind.
---| "line" # How the line stands.
---| "max_hp"
---| "size_kg" # From 0.3 to 12.5.
---| "total_kg" # What they all weigh.

---@alias EventName
---| string
---| "bite" # The source has taken the target's bait, and will hold it for 2.5 s.
---| "hit" # `source` has hit `target` for `amount`.
---| "sighting" # The target's drone has seen the source.
---| "splash" # The source, a big fish, has broken the surface.

---@alias GameOperateName
---| string
---| "animate" # Loops an animation until it is cancelled.
---| "attack" # One swing. It succeeds if it lands.
---| "cast" # Throws the bait up to 34 m. The longer the cast, the wider it strays.
---| "change_bait" # Takes 2 s, unless that bait is on already.
---| "effect" # Plays a sound or a flash.
---| "fly_drone" # Spends a charge to fly out and back. Sights the three heaviest fish within 18 m of where it turns.
---| "move_to" # Walks to a point, or follows an entity until it is cancelled.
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
---| "chase_s" # The time that enemies spent walking after a hero.
---| "damage_dealt" # The damage that enemies did.
---| "drone_uses" # Drone flights.
---| "enemies_killed" # How many enemies died.
---| "lead_kg" # How far ahead of the best rival; negative when behind.
---| "lost_fish" # Fish that bit and got away.
---| "max_home_distance_m" # The farthest that any enemy went from its home.
---| "plan_switches" # How often one plan gave way to a different one.
---| "player_target_share" # The share of their fighting time that enemies spent on the player.
---| "search_share" # The share of the match spent on Acts begun with no target.
---| "state_switches" # How often an enemy changed what it was doing.
---| "target_switches" # How often an enemy went straight from one target to another.
---| "total_kg" # What they weigh.
---| "won" # 1 for a win, and otherwise 0.

---@alias InputName
---| string
---| "act.elapsed_s" # How long the current Act has been running.
---| "event.bite.age_s" # How long since this event was last heard; endless if it is not remembered.
---| "event.hit.age_s" # How long since this event was last heard; endless if it is not remembered.
---| "event.sighting.age_s" # How long since this event was last heard; endless if it is not remembered.
---| "event.splash.age_s" # How long since this event was last heard; endless if it is not remembered.
---| "match.time_left_s" # Until the weigh-in.
---| "memory.angler.count" # How many of this kind are remembered.
---| "memory.angler.nearest_m" # How far away the nearest of this kind is believed to be; endless if none is remembered.
---| "memory.companion.count" # How many of this kind are remembered.
---| "memory.companion.nearest_m" # How far away the nearest of this kind is believed to be; endless if none is remembered.
---| "memory.enemy.count" # How many of this kind are remembered.
---| "memory.enemy.nearest_m" # How far away the nearest of this kind is believed to be; endless if none is remembered.
---| "memory.fish.count" # How many of this kind are remembered.
---| "memory.fish.nearest_m" # How far away the nearest of this kind is believed to be; endless if none is remembered.
---| "memory.player.count" # How many of this kind are remembered.
---| "memory.player.nearest_m" # How far away the nearest of this kind is believed to be; endless if none is remembered.
---| "plan.elapsed_s" # How long the current Plan has been held.
---| "plan.has_target" # Whether the current Plan has a target.
---| "random" # From 0 to 1, drawn afresh from the agent's own stream each time it is read.
---| "return.arrived" # Whether it is within `arrive_m` of that point.
---| "return.pos" # The point near home that it is returning to.
---| "review.*.score" # The latest score of this Review, or 0 if it is not remembered.
---| "self.bait" # What is on the hook.
---| "self.big_fish" # How many of those weighed 5 kg or more.
---| "self.catches" # Fish landed so far.
---| "self.drone_charges" # Flights left, of 3.
---| "self.faction" # Its side, such as monsters or heroes.
---| "self.has_bite" # Whether a fish has the bait in its mouth, and waits to be struck.
---| "self.heading_deg" # Which way the agent faces: 0 along +x, 90 along +z.
---| "self.home" # The agent's home: where it first appeared, unless the game names another.
---| "self.home_distance_m" # How far the agent is from home.
---| "self.hp" # It is dead at 0 or less.
---| "self.lead_kg" # How far ahead of the best rival; negative when behind.
---| "self.line" # How the line stands.
---| "self.max_hp"
---| "self.pos" # Where the agent is.
---| "self.size_kg" # From 0.3 to 12.5.
---| "self.total_kg" # What they all weigh.
---| "sense.*.count" # How many living things this sense found in the last think.
---| "target" # The target itself.
---| "target.age_s" # How long since the target was last sensed.
---| "target.alive" # Whether the target was alive when last sensed.
---| "target.away" # The point 10 m from the agent, straight away from the target.
---| "target.bait" # What is on the hook.
---| "target.big_fish" # How many of those weighed 5 kg or more.
---| "target.catches" # Fish landed so far.
---| "target.distance_m" # How far away the target is believed to be.
---| "target.drone_charges" # Flights left, of 3.
---| "target.faction" # Its side, such as monsters or heroes.
---| "target.has_bite" # Whether a fish has the bait in its mouth, and waits to be struck.
---| "target.heading_deg" # Which way the target lies: 0 along +x, 90 along +z.
---| "target.hp" # It is dead at 0 or less.
---| "target.importance" # How important the Observer found the target.
---| "target.kind" # What kind of thing the target is.
---| "target.lead_kg" # How far ahead of the best rival; negative when behind.
---| "target.line" # How the line stands.
---| "target.max_hp"
---| "target.misses" # How many plans about the target have failed.
---| "target.pos" # Where the target is believed to be.
---| "target.size_kg" # From 0.3 to 12.5.
---| "target.total_kg" # What they all weigh.
---| "time_s" # Game time since the host started.
---| "vars.aggro" # Declared in scripts/planners/aggro.lua.
---| "vars.boost" # Declared in scripts/planners/aggro.lua.
---| "vars.boost_at_s" # Declared in scripts/planners/aggro.lua.
---| "vars.dropped_at_s" # Declared in scripts/planners/aggro.lua.
---| "vars.far_since_s" # Declared in scripts/planners/aggro.lua.
---| "vars.return_x_m" # Declared in scripts/planners/aggro.lua.
---| "vars.return_z_m" # Declared in scripts/planners/aggro.lua.

---@alias MeasureName
---| InputName
---| "truth.bait" # What is on the hook.
---| "truth.big_fish" # How many of those weighed 5 kg or more.
---| "truth.catches" # Fish landed so far.
---| "truth.drone_charges" # Flights left, of 3.
---| "truth.faction" # Its side, such as monsters or heroes.
---| "truth.has_bite" # Whether a fish has the bait in its mouth, and waits to be struck.
---| "truth.hp" # It is dead at 0 or less.
---| "truth.lead_kg" # How far ahead of the best rival; negative when behind.
---| "truth.line" # How the line stands.
---| "truth.max_hp"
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
---@field box? live.Box # A box that turns with the agent, at any height, in place of the range and the angle.
---@field range_m number # How far it reaches.
---@field angle_deg number # The view cone's full width.
---@field faction? string # It picks up only those whose `faction` property is this. `own` and `other` go by the agent's.
---@field counts boolean # It remembers only how many it finds, for the input `sense.NAME.count`. Attention is no limit to that.
---@field line_of_sight boolean # Whether walls block it.
---@field attention integer # How many things it takes in, nearest first.
---@field error number # How far `estimated` properties are misjudged at full range: 0.2 is about 20%.
---@field position_error_m number # How far positions are misjudged at full range.
---@field kinds? string[] # The kinds that it picks up. Left out: every noticed kind.

---@class live.Box
---@field ahead_m number # How far it reaches in front of the agent.
---@field behind_m number # How far behind. Below 0, it starts that far in front.
---@field left_m number # How far towards -z, for an agent that faces +x.
---@field right_m number # How far the other way.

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
---@class live.AggroPlanMethod: live.PlanMethod
---@field leash_full_m number # Up to this far from home, the leash takes nothing off its aggro.
---@field leash_zero_m number # From this far from home, only hits keep it angry.
---@field chase_full_m number # A target this near rouses it in full.
---@field chase_zero_m number # A target this far away does not rouse it.
---@field give_up_below number # With less aggro than this it drops its target.
---@field hit_boost number # The aggro that each hit adds.
---@field boost_decay_per_s number # How fast that wears off.
---@field consider_m number # The distance at which nearness stops adding to a target's score. It is no cut-off.
---@field player_priority number # What a player scores for being one.
---@field player_bias_max number # What a player scores besides, at full aggro, when a companion is about as near.
---@field gap_full_m number # That bias is full while their distances differ by this or less.
---@field gap_zero_m number # It is gone when they differ by this.
---@field switch_margin number # How much better another target must score to replace the held one.
---@field recall_s number # How long something that is no longer sensed can still be a target.
---@field attack_range_m number # It attacks within this distance.
---@field attack_release_m number # Once attacking, it keeps on until the target is this much beyond that.
---@field hard_leash_m number # Farther from home than this, it turns back whatever happens.
---@field lose_target_m number # A target that stays beyond this for `lose_target_s` is lost.
---@field lose_target_s number # See `lose_target_m`.
---@field return_lock_s number # After dropping a target it takes none for this long, even when hit.
---@field soft_return_m number # With nothing to fight, it goes home if it is farther away than this.
---@field resume_above number # On its way home it fights again only with this much aggro, and within `soft_return_m`. 0 turns that off.
---@field home_scatter_m number # It returns to a random point this near to home, so that a pack does not stack.
---@field arrive_m number # It has arrived when it is this near to that point.
---@field player? string # The kind that gets the priority and the bias.
---@field companion? string # The other kind that it fights.
---@field hit? string # The event that adds `hit_boost`.
---@field acts live.AggroActs # The Act that carries out each state.
---@field expect live.Step[] # The Reviews that it expects of its Acts, and what to learn from them.

---@class live.AggroActs
---@field idle string # With nothing to fight.
---@field walk string # To reach its target.
---@field attack string # Within range.
---@field return string # To go home.

---@class live.Step
---@field act string # What to do.
---@field review? string # The Review that meets the step by scoring above 0. Without one, the Act's success meets it.
---@field finds_target boolean # On a first step: the plan may start without a target, and skips this step when it has one.
---@field on_miss live.Lesson # What the agent learns when the Review misses.
---@field on_met live.Lesson # What the agent learns when the Review is met.

---@class live.Lesson
---@field raise string[] # The tunable values that go up.
---@field lower string[] # The tunable values that go down.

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
---@field dials { [string]: live.Dial, [integer]: live.Dial } # Sliders in the editor, each of which moves several values together.

---@class live.Tunable
---@field path string # The value, such as `plan.switch_margin`.
---@field min? number # The least that it may become. Left out: the field's own least.
---@field max? number # The most. Left out: the field's own most.

---@class live.Dial
---@field name string # Its key.
---@field index integer # Its place among the entries, which are sorted by name.
---@field low string # A word for one end, such as `careful`.
---@field high string # A word for the other, such as `bold`.
---@field moves live.DialMove[] # The values that it moves. In the middle, each is as it has been set.

---@class live.DialMove
---@field path string # The value, such as `plan.noise`.
---@field low number # What it is at the dial's low end.
---@field high number # What it is at the high end. It may be below `low`.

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
---@field aggro number # Declared in scripts/planners/aggro.lua.
---@field boost number # Declared in scripts/planners/aggro.lua.
---@field boost_at_s number # Declared in scripts/planners/aggro.lua.
---@field dropped_at_s number # Declared in scripts/planners/aggro.lua.
---@field far_since_s number # Declared in scripts/planners/aggro.lua.
---@field return_x_m number # Declared in scripts/planners/aggro.lua.
---@field return_z_m number # Declared in scripts/planners/aggro.lua.

---@class state.memory
---@field bait any # What is on the hook.
---@field bias number # Declared in scripts/observer.lua.
---@field big_fish any # How many of those weighed 5 kg or more.
---@field catches any # Fish landed so far.
---@field drone_charges any # Flights left, of 3.
---@field faction any # Its side, such as monsters or heroes.
---@field has_bite any # Whether a fish has the bait in its mouth, and waits to be struck.
---@field hp any # It is dead at 0 or less.
---@field lead_kg any # How far ahead of the best rival; negative when behind.
---@field line any # How the line stands.
---@field max_hp any
---@field misses number # Declared in scripts/planners/utility.lua.
---@field size_kg any # From 0.3 to 12.5.
---@field total_kg any # What they all weigh.
