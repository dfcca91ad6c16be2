package dev.lakemark.spi.explain;

import dev.lakemark.spi.LakemarkException;
import java.util.List;
import java.util.function.Supplier;

/**
 * A statement that a session sent to its engine.
 *
 * @param plans returns the root of each plan that the statement ran, or none if they are unknown.
 *     It is called untimed, after the iteration, and may throw an {@code EngineException}
 */
public record ExecutedStatement(String sql, Supplier<List<PlanOperator>> plans) {
  public static ExecutedStatement withoutPlan(String sql) {
    return new ExecutedStatement(sql, List::of);
  }

  /** Returns a copy whose plans no longer need the session. It has none if planning fails. */
  public ExecutedStatement fetchPlans() {
    try {
      List<PlanOperator> fetched = plans.get();
      return new ExecutedStatement(sql, () -> fetched);
    } catch (LakemarkException _) {
      return withoutPlan(sql);
    }
  }
}
