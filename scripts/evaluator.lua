-- The Evaluator changes Method values. Within a match, each agent adjusts its own copy from its Reviews.
-- Across runs, a designer's scores move the whole mind's values.

local host = require("host")

local evaluator = {}

--- Moves the values that bear on the step which this Review met or missed, and no others.
---@param step live.Step
---@param review Review
---@param method live.EvaluateMethod
function evaluator.learn(step, review, method)
  local is_met = review.score > 0
  host.count_expect(is_met)
  local lesson = is_met and step.on_met or step.on_miss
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

--- A score is taken to be a sum of one smooth curve for each of the designer's reasons. A scale is how many stars a
--- term is likely to be worth before any score is in. Metrics are counted in standard deviations from what is usual.
---@return table<string, number|number[]>
function evaluator.taste_model()
  return {
    usual_stars = 3,
    usual_scale = 0.7, -- how much kinder or harsher than that a designer may be
    clip = 3, -- a metric that is farther out counts as this far
    linear_scale = 0.35,
    quadratic_scale = 0.08,
    bumps_at = { -2.4, -1.6, -0.8, 0, 0.8, 1.6, 2.4 }, -- these let "about this much" be a taste
    bump_width = 0.8,
    bump_scale = 0.45,
    weight_scale = 0.04, -- on every weight itself, for tastes that no metric captures
    activity_scale = 1.2, -- on the time spent on a plan or an Act, once a stretch of it has been scored

    -- People have few reasons. Whatever chance these leave goes to the model in which every metric is one.
    reason_chances = { 0.02, 0.3, 0.3, 0.25 }, -- of no reason, one, two and three
    further_reason_chances = { 0.5, 0.3, 0.15 }, -- likewise, besides the metrics that the designer has named
    reasons_scale = 2.2, -- multiplies the curves, and is shared among the reasons
    unmeasured_chance = 0.15, -- that a reason is one weight, and no metric
    weight_reason_scale = 0.45,
    models_grown = 12, -- the likeliest models, to each of which every further reason is added

    noise_stars = { 0.45, 0.8 }, -- how unsteady the scores may be
    wild_share = 0.03, -- the share of answers that are slips
    tie_stars = 0.4, -- two runs that differ by less are called as good as each other
    wish_stars = 0.2, -- "more" means that a standard deviation more would gain at least this
    wish_share = 0.3, -- or, of a plan or an Act, this much more of the time
    wish_noise = 0.5, -- as a multiple of a score's
    latest_scores = 120, -- older answers are left out; a wish may count as three

    -- The kinds of reason. A peak or a step is tried `every` so far along its metric. `liked` is the chance that a line's
    -- high end, a peak's top or a step's high side is what gets the stars.
    shapes = {
      { form = "line", chance = 0.4, liked = 0.5 },
      { form = "peak", chance = 0.35, liked = 0.97, width = 1, every = 0.5 },
      { form = "peak", chance = 0.1, liked = 0.97, width = 0.4, every = 0.3 },
      { form = "step", chance = 0.15, liked = 0.5, width = 0.15, every = 0.5 },
    },
    swing_stars = 3.6, -- from the worst runs to the best, for a designer who has one reason
    swing_doubt = 0.9, -- the standard deviation of that
    minor_scale = 0.4, -- multiplies the smooth curves, for whatever the reasons leave out
    drift_chance = 0.15, -- that the designer's taste is changing
    drift_stars = 0.08, -- if so, how much less an answer says for each run that has been judged since
  }
end

--- Each score earns one round, of generations * (children + replays) * runs_per_set unattended runs.
---@return table<string, number>
function evaluator.search_plan()
  return {
    first_sets = 80, -- played before any score, to learn what is usual
    first_replays = 10, -- the hand-set values are played this many times as often
    first_probes = 8, -- a value stays as it was set unless moving it changes one of this many runs
    later_probes = 1, -- and each round gives it this many more chances
    runs_per_set = 3,
    generations = 3,
    children = 8, -- new sets in a generation
    replays = 2, -- the leading sets that are played again beside them
    imagined_generations = 3, -- children are picked from sets that are bred by forecast alone
    imagined_children = 60,
    parents = 8, -- the leading sets that those are bred from
    proving_runs = 12, -- a set that has come to be the best is played at least this often
    most_runs_per_set = 30,
    most_sets = 350,
    most_rounds = 5, -- at one time, as after an edit, when the search has to begin again
    aiming_rounds = 10, -- for new aims, which no score will follow
    settling_steps = 24, -- after those, the best set is played again so many times, to be sure of it
    settling_replays = 14, -- each time, as often as this many sets would be
    mutation_chance = 0.3, -- for each value of a child
    mutation_size = 0.2, -- as a share of the value's range
    homing_chance = 0.1, -- of going back to the hand-set value instead
    least_survey = 30, -- until the survey has this many sets, a part of each round goes to it
    ample_runs = 400, -- with fewer unattended runs, weights that no run has tried may be recommended
    patience_s = 60, -- with no budget stated, the search goes in stages of about this long
    idle_s = 600, -- and in the background it begins none this long after the designer's last command
  }
end

--- What is expected of one set of weights. Amounts are in stars.
---@class Appraisal
---@field stars number What the designer would give its runs, on average.
---@field unsure number The standard deviation of that, for want of runs with weights like these.
---@field doubt number The standard deviation of its lead over the hand-set weights, for want of scores.
---@field distance number How far its values are from the hand-set ones, in whole ranges, summed.
---@field moved integer How many of them differ.
---@field is_recommended boolean Whether it was the best last time.
---@field viewings integer How many runs have been judged.
---@field aims Prospect[]

--- What is expected of it for one aim. Amounts are in the metric's standard deviations, and each counts as a star.
---@class Prospect
---@field is_target boolean Whether the aim is an amount, and not the most or the least.
---@field ahead number How far above the target it is, or else how much better than usual.
---@field unsure number The standard deviation of that.

--- What moving a value across its whole range must earn, in stars. Moving it at all must earn half as much again.
local PULL_TO_HAND_SET = 0.02

---@param set Appraisal
---@param hope number How many standard deviations better than expected its runs are taken to be.
---@return number
local function merit(set, hope)
  local stars = set.stars + hope * set.unsure - PULL_TO_HAND_SET * (set.distance + set.moved / 2)
  for _, aim in ipairs(set.aims) do
    stars = stars + hope * aim.unsure + (aim.is_target and -math.abs(aim.ahead) or aim.ahead)
  end
  return stars
end

--- Only ever playing the best so far would find nothing new, so what is unknown counts in a set's favour.
---@param set Appraisal
---@param daring number From 0 to 1. The search plays some sets for each.
---@return number
function evaluator.worth_playing(set, daring)
  return merit(set, 1.5 * daring) + daring * set.doubt
end

--- The best of many sets with few runs is mostly the luckiest, so here what is unknown counts against.
---@param set Appraisal
---@return number
function evaluator.worth_recommending(set)
  -- Without a margin, every score would swap one set for another that is no better.
  local margin = set.is_recommended and 0.02 or 0
  -- Nor is a lead worth much that only some readings of the scores would give. The first few give no other kind.
  local caution = 0.3 * math.min(1, set.viewings / 8)
  return merit(set, -1) + margin - caution * set.doubt
end

--- What the designer has said so far, in sum.
---@class Tally
---@field scores integer Of whole runs.
---@field lowest number?
---@field highest number?
---@field others integer Wishes, preferences and scores of stretches.
---@field viewings integer How many runs all those are about.
---@field aims integer
---@field unmeasured number The chance that the scores follow something that no metric measures.
---@field room number? The stars that knowing the designer's taste exactly would gain, if that can be told.

--- A run that might be shown. Amounts are in stars.
---@class Showing
---@field stars number What the designer would give it.
---@field doubt number The standard deviation of that.
---@field insight number What the recommendation is expected to gain from its score.
---@field news number How much the tastes that fit the scores so far differ on what it would get: 0 to about 2.

---@param tally Tally
---@return boolean
local function are_all_the_same(tally)
  return tally.scores > 1 and tally.lowest == tally.highest and tally.others + tally.aims == 0
end

---@param run Showing
---@param tally Tally
---@return number
function evaluator.worth_showing(run, tally)
  -- After nothing but fives, what is missing is a run that the designer likes less.
  local lean = are_all_the_same(tally) and (3 - tally.highest) / 2 or 1
  return run.insight + 0.1 * run.news + 0.01 * (lean * math.min(run.stars, 5) + run.doubt)
end

--- Whether the scores are enough to go by.
---@param tally Tally
---@return { keep_hand_set: boolean?, caveat: string?, advice: string? }
function evaluator.trust(tally)
  if tally.scores + tally.others == 0 then
    return {}
  elseif are_all_the_same(tally) then
    return { keep_hand_set = true, caveat = "Every score is the same, so it is too early to prefer any weights." }
  elseif tally.viewings < 8 then
    return { caveat = ("It is too early to trust these weights: score at least %d more."):format(8 - tally.viewings) }
  elseif tally.unmeasured > 0.25 then
    return { caveat = "The scores may follow something that no metric measures. If so, a metric for it would help." }
  elseif tally.room and tally.room < 0.1 then
    return { advice = "More scores are unlikely to help: these are about the best weights for what you like." }
  end
  return {}
end

return evaluator
