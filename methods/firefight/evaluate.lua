-- What a designer's scores may move. Whatever a character's preset sets is left to that.

---@type EvaluateMethod
return {
  learning_rate = 0,

  tunable = {
    { path = "plan.orders.muster.next.advance.after_s", min = 6, max = 20 },
    { path = "plan.orders.advance.next.fall_back.losses", min = 0.1, max = 0.9 },
    { path = "plan.orders.defend.next.sweep.calm_s", min = 1, max = 12 },
    { path = "plan.nodes.cower.wait_s", min = 0.5, max = 8 },
    { path = "plan.nodes.take_cover.when.hurt.below", min = 0.1, max = 0.9 },
    { path = "plan.nodes.take_cover.cooldown_s", min = 2, max = 20 },
    { path = "plan.nodes.search.timeout_s", min = 5, max = 30 },
    { path = "plan.nodes.engage.prefer.leader.weight", min = 0, max = 5 },
    { path = "plan.styles.aggressive.skew.pace.times", min = 0.7, max = 1.6 },
  },

  metrics = { "order_changes", "flees", "searches", "joint_behaviours", "red_losses", "blue_losses" },
}
