---@meta world
-- What `require("world")` gives: the world as it really is.
-- Only observer.lua and reviewer.lua may require it. Every other script reads Memory.

---@class worldlib
local world = {}

--- A spatial query that a script makes up. Left out, each field is as wide as it can be, but walls still block.
--- For the nearest few, give only `attention`.
---@class Query
---@field range_m? number
---@field angle_deg? number
---@field box? { ahead_m: number?, behind_m: number?, left_m: number?, right_m: number?, above_m: number|false|nil, below_m: number|false|nil }
---@field attention? integer # For each kind. At most 128.
---@field kinds? string|string[] # Of those that the mind notices.
---@field faction? string # A faction's name, or "own" or "other".
---@field property? string|false # Only those whose property of this name is `is`.
---@field is? number|string|boolean
---@field line_of_sight? boolean
---@field also? { property: string|false, is: any, has: any }|false # For a count: another property, which `is` a value or is a list that `has` it.
---@field enough? number|false # A count stops at this many, which is far quicker in a crowd.

--- One of the things that a survey found, with its true properties. It is good until the next survey.
---@class Percept
---@field id EntityId
---@field _serial number # Unlike its id, this does not pass to a later entity.
---@field distance_m number
---@field [string] any

--- Uses a sense. The nearest things of each kind in view, up to its `attention`, each get a memory or have it refreshed,
--- with their true position and properties. Spoiling those, weighing and forgetting are left to the caller.
--- The next look refills the three lists.
---@param sense live.Sense|Query
---@return Memory[] seen Nearest first. The dead are seen only by those who remember them.
---@return Memory[] new Those of `seen` that were not remembered before. Their importance is 0.
---@return Memory[] gone Those seen dead, and those that are not where they were believed to be.
function world.look(sense) end

--- How many living things a sense finds. Nothing is remembered, and neither attention nor capacity limits it.
---@param sense live.Sense|Query
---@return integer
---@nodiscard
function world.count(sense) end

--- The living things that a sense finds, nearest first. As with `count`, nothing is remembered.
---@param sense live.Sense|Query
---@return Percept[]
---@nodiscard
function world.survey(sense) end

--- Those in view who have died since the last think, as they were then. It needs `notices_deaths`, and reaches back a minute.
---@param sense live.Sense|Query
---@return Percept[]
---@nodiscard
function world.deaths(sense) end

--- Whom an event happened to, if they are still there.
---@param event Message
---@return Percept?
---@nodiscard
function world.target_of(event) end

--- Makes or refreshes the memory of a percept.
---@param percept Percept
---@return Memory?
---@return boolean is_new
function world.remember(percept) end

--- Refreshes a memory, wherever its thing is.
---@param memory Memory
---@return boolean is_there Not if it is dead or removed.
function world.follow(memory) end

--- As `look`, at everyone on the threat list or, past 256, at the 64 greatest threats and those that it remembers.
--- The dead and the removed leave the list, and are `gone`.
---@return Memory[] seen
---@return Memory[] new
---@return Memory[] gone
function world.follow_threats() end

--- Makes or refreshes the memory of an entity, wherever it is.
---@param id EntityId
---@return Memory?
---@return boolean is_new
function world.hear_of(id) end

--- Whether no wall stands between two places.
---@param from vector
---@param to vector
---@return boolean
---@nodiscard
function world.clear_line(from, to) end

--- Whether no wall stands between the agent and a place. It is false while the game says what the agent `sees`.
---@param pos vector
---@return boolean
---@nodiscard
function world.can_see(pos) end

--- Remembers the source of an event, as if it had been seen.
---@param event Message One of this turn's messages, of type "event".
---@return Memory? source Nothing if it has none, that is the agent or is not noticed, or Memory is very full.
---@return boolean is_new
function world.reveal(event) end

--- Whether the thing that a memory is of is still in the world, and alive.
---@param memory Memory
---@return boolean
---@nodiscard
function world.is_living(memory) end

--- Whether that thing is alive, and behind a wall.
---@param memory Memory
---@return boolean
---@nodiscard
function world.is_hidden(memory) end

--- Whether that thing has the agent's own `faction`.
---@param memory Memory
---@return boolean
---@nodiscard
function world.is_ally(memory) end

--- Remembers what another agent has told of, unless this one has newer knowledge.
---@param event Message
---@return Memory?
---@return boolean is_new
---@return boolean is_news
function world.believe(event) end

--- Remembers the nearest of a noticed kind that pass, wherever they are. Those that it remembers already stay as they are.
---@param kind string
---@param conditions live.Conditions|false
---@param most integer Of each of the game's kinds.
---@return Memory[] known
---@return Memory[] new
---@return boolean is_cut_short
function world.know(kind, conditions, most) end

--- A number that changes whenever one of a noticed kind comes or goes, or the Methods do.
---@param kind string
---@return number
---@nodiscard
function world.census(kind) end

--- What the game calls a thing, which a memory may have as `usable` or `anything`.
---@param memory Memory
---@return string?
---@nodiscard
function world.kind_of(memory) end

--- Whether the agent's `sees` has a thing. Nothing, if the game sends none.
---@param memory Memory
---@return boolean?
---@nodiscard
function world.game_sees(memory) end

---@return boolean
---@nodiscard
function world.has_walls() end

---@alias Standing "removed"|"dead"|"ally"|"other"

--- What has become of an entity, whether it is remembered or not.
---@param id EntityId
---@return Standing
---@nodiscard
function world.standing(id) end

--- A property of the thing that a memory is of, as it really is. The memory does not change.
---@param memory Memory
---@param property PropertyName
---@return any value Nil if the thing has been removed, or lacks the property.
---@nodiscard
function world.truth(memory, property) end

return world
