---@meta queries.points
-- What `require("queries.points")` gives: the points of the query that is being run, and the host's arithmetic on them.
-- They count from 1, and last until the next `clear`. A `fill_` function writes a measure of each point in hand into a column.

---@class pointslib
local points = {}

function points.clear() end

---@param pos vector
---@return integer? point Nothing, if there is no room.
function points.add(pos) end

---@param middle vector
---@param radius_m number
---@param count integer
---@param turn number The share of a step by which the first is off +x.
function points.add_ring(middle, radius_m, count, turn) end

---@param middle vector
---@param radius_m number
---@param step_m number
function points.add_grid(middle, radius_m, step_m) end

--- A zone's positions in these areas or, with a step, rows on its floor.
---@param zone string
---@param areas string[]?
---@param step_m number?
function points.add_zone(zone, areas, step_m) end

--- To be called once all have been added. It gives each a score of 1, and takes all of them in hand.
---@return integer count
---@return boolean is_cut_short
function points.open() end

---@param pos vector
---@return integer?
---@nodiscard
function points.find(pos) end

---@param id number As `key_of` gives it.
---@return integer?
---@nodiscard
function points.with_id(id) end

---@param point integer
---@return vector
---@nodiscard
function points.pos(point) end

--- The point that conditions and considerations are being asked of.
---@return integer
---@nodiscard
function points.in_hand() end

---@param point integer
function points.take_in_hand(point) end

---@param point integer
---@return number score Below 0 once it has been ruled out.
---@nodiscard
function points.score(point) end

---@param point integer
---@param score number
function points.set_score(point, score) end

--- Sorts those that score above 0. Of equals, the nearest to the agent comes first.
---@param most number How many are wanted.
---@return integer count
function points.rank(most) end

---@param rank integer
---@return integer point
---@nodiscard
function points.ranked(rank) end

--- The key by which a place is claimed on the board.
---@param pos vector
---@param is_spaced boolean Whether others are to keep their distance from it.
---@return string key
---@return number id
---@nodiscard
function points.key_of(pos, is_spaced) end

--- Whether another agent has a better claim to a place, or to one within a distance of it.
---@param pos vector
---@param spacing_m number
---@return boolean
---@nodiscard
function points.is_claimed(pos, spacing_m) end

---@param spacing_m number
---@return boolean is_any_claimed
function points.rule_out_claimed(spacing_m) end

---@param column integer
---@param to vector|false|nil Without it, none is known.
---@param less_m number? The measure is then how far the distance is off this.
function points.fill_distances(column, to, less_m) end

---@param column integer
---@param above number
function points.fill_heights(column, above) end

--- Seen from above and from `apex`, the angle off `way`.
---@param column integer
---@param apex vector|false
---@param way vector|false
function points.fill_angles(column, apex, way) end

--- The distance to the nearest that the agent remembers.
---@param column integer
---@param which "ally"|"enemy"|"kind"
---@param kind string?
function points.fill_nearest(column, which, kind) end

---@param column integer
---@param spacing_m number
function points.fill_claimed(column, spacing_m) end

return points
