-- Response curves. A consideration first maps its input to 0 at `from` and 1 at `to`; the curve then bends it.
-- A project adds its own in scripts/add/curves.lua.

---@type table<string, Curve>
local curves = {}

curves.linear = { help = "A straight line." }

curves.polynomial = {
  help = "Starts slowly when `exponent` is above 1, and quickly when it is below.",
  bend = function(x, consideration)
    return x ^ consideration.exponent
  end,
}

curves.logistic = {
  help = "An S around `midpoint`, as sharp as `steepness`.",
  bend = function(x, consideration)
    local k, middle = consideration.steepness, consideration.midpoint
    local low, high = 1 / (1 + math.exp(k * middle)), 1 / (1 + math.exp(k * (middle - 1)))
    -- Stretched so that the ends are exactly 0 and 1.
    return (1 / (1 + math.exp(k * (middle - x))) - low) / (high - low)
  end,
}

curves.bell = {
  help = "Highest at `midpoint`, and as narrow as `steepness`.",
  bend = function(x, consideration)
    local off = (x - consideration.midpoint) * consideration.steepness / 2
    return math.exp(-off * off)
  end,
}

curves.step = {
  help = "0 below `midpoint`, and 1 from there on.",
  bend = function(x, consideration)
    return x >= consideration.midpoint and 1 or 0
  end,
}

curves.points = {
  help = "Straight lines through `points`, each an x and a y from 0 to 1.",
  needs = "points",
  bend = function(x, consideration)
    local left, right = nil, nil
    for _, point in ipairs(consideration.points) do
      if point[1] <= x and (not left or point[1] >= left[1]) then
        left = point
      elseif point[1] > x and (not right or point[1] < right[1]) then
        right = point
      end
    end
    if left and right then
      return left[2] + (right[2] - left[2]) * (x - left[1]) / (right[1] - left[1])
    end
    local nearest = left or right
    return nearest and nearest[2] or x
  end,
}

return curves
