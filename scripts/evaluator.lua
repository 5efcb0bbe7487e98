-- The Evaluator changes Method values. Within a match, each agent adjusts its own copy from its Reviews.
-- Across runs, a designer's scores move the whole mind's values.

local host = require("host")

local evaluator = {}

--- Moves the values that bear on the step which this Review met or missed, and no others.
---@param step live.Step
---@param review Review
---@param method live.EvaluateMethod
function evaluator.learn(step, review, method)
  local lesson = review.score > 0 and step.on_met or step.on_miss
  -- A near miss teaches less than a plain one.
  local share_of_range = method.learning_rate * math.abs(review.score)
  for _, path in ipairs(lesson.raise) do
    host.adjust(path, share_of_range, review.name)
  end
  for _, path in ipairs(lesson.lower) do
    host.adjust(path, -share_of_range, review.name)
  end
end

--- Lessons fade, so that an agent tries again what once failed.
---@param agent Agent
---@param method live.EvaluateMethod
function evaluator.drift(agent, method)
  if agent.has_learned and method.drift_per_s > 0 then
    host.scale_lessons(math.exp(-method.drift_per_s * agent.dt_s))
  end
end

-- Across runs. Scores are scarce and unattended runs are nearly free, so the host learns what the designer likes about
-- a run's metrics, and then plays many sets of weights to find those that give it. What follows steers that search.

--- A score is taken to be a sum of one smooth curve for each metric. A scale is how many stars a term is likely to be
--- worth before any score is in. Metrics are counted in standard deviations from what is usual.
---@return table<string, number|number[]>
function evaluator.taste_model()
  return {
    usual_stars = 3,
    usual_scale = 1, -- how much kinder or harsher than that a designer may be
    clip = 3, -- a metric that is farther out counts as this far
    linear_scale = 0.35,
    quadratic_scale = 0.08,
    bumps_at = { -2.4, -1.6, -0.8, 0, 0.8, 1.6, 2.4 }, -- these let "about this much" be a taste
    bump_width = 0.8,
    bump_scale = 0.45,
    weight_scale = 0.08, -- on the weights themselves, for tastes that no metric captures
    noise_stars = { 0.45, 0.6, 0.8 }, -- how unsteady the scores are: whichever fits them best is used
    wild_share = 0.03, -- the share of scores that are slips
    latest_scores = 200, -- older ones are left out
  }
end

--- Each score earns one round, of generations * (children + replays) * runs_per_set unattended runs.
---@return table<string, number>
function evaluator.search_plan()
  return {
    first_sets = 60, -- played before any score, to learn what is usual
    first_probes = 8, -- a value stays as it was set unless moving it changes one of this many runs
    later_probes = 2, -- and each round gives it this many more chances
    runs_per_set = 4,
    generations = 3,
    children = 9, -- new sets in a generation
    parents = 8, -- the leading sets that they are bred from
    replays = 5, -- the leading sets that are then played again
    most_runs_per_set = 32,
    most_sets = 500,
    most_rounds = 4, -- at one time, as after an edit, when the search has to begin again
    mutation_chance = 0.3, -- for each value of a child
    mutation_size = 0.2, -- as a share of the value's range
    homing_chance = 0.1, -- of going back to the hand-set value instead
  }
end

--- What is known of one set of weights. Amounts are in stars.
---@class Appraisal
---@field stars number What the designer would give its unattended runs, on average.
---@field doubt number The standard deviation of that, for want of scores.
---@field trend number What all the other runs suggest for weights like these.
---@field luck number The standard deviation between one run and the next.
---@field runs integer How often it has been played.
---@field distance number How far its values are from the hand-set ones, in whole ranges, summed.
---@field is_recommended boolean Whether it was the best last time.

--- What moving a value across its whole range must earn, in stars.
local PULL_TO_HAND_SET = 0.04

--- The best of many sets with few runs each is mostly the luckiest, so its own runs count only as they add up.
---@param set Appraisal
---@return number
local function likely_stars(set)
  local trend_runs = 4
  local runs = set.runs + trend_runs
  return (set.stars * set.runs + set.trend * trend_runs) / runs - set.luck / math.sqrt(runs)
end

--- The scores so far, in sum.
---@class Tally
---@field count integer
---@field lowest number?
---@field highest number?

---@param scores Tally
---@return boolean
local function are_all_the_same(scores)
  return scores.count > 1 and scores.lowest == scores.highest
end

--- Always showing the best so far teaches nothing new, so doubt counts in a set's favour.
---@param set Appraisal
---@param scores Tally
---@return number
function evaluator.worth_showing(set, scores)
  if scores.count == 0 then
    -- The mind as it stands comes first, as the mark that later runs are judged against.
    return -set.distance
  end
  -- After nothing but fives, what is missing is a run that the designer likes less.
  local lean = are_all_the_same(scores) and (3 - scores.highest) / 2 or 1
  return lean * likely_stars(set) + 1.5 * set.doubt
end

---@param set Appraisal
---@return number
function evaluator.worth_recommending(set)
  -- Without a margin, every score would swap one set for another that is no better.
  local margin = set.is_recommended and 0.03 or 0
  return likely_stars(set) - PULL_TO_HAND_SET * set.distance + margin
end

--- What all the unattended runs say of moving one value away from where it was set.
---@class Move
---@field gain number In stars.
---@field doubt number The standard deviation of that.
---@field distance number As a share of the value's range.

--- The search tries sets that make only the moves for which this is above 0.
---@param move Move
---@return number
function evaluator.worth_moving(move)
  return move.gain - move.doubt - PULL_TO_HAND_SET * move.distance
end

--- Whether the scores are enough to go by.
---@param scores Tally
---@return { keep_hand_set: boolean?, caveat: string? }
function evaluator.trust(scores)
  local lacking = 8 - scores.count
  if are_all_the_same(scores) then
    return { keep_hand_set = true, caveat = "Every score is the same, so it is too early to prefer any weights." }
  elseif lacking > 0 then
    return { caveat = ("It is too early to trust these weights: score at least %d more."):format(lacking) }
  end
  return {}
end

return evaluator
