//! Whole projects: linking, baselines, the cache and comparing builds.

mod baseline;
mod cache;
mod compare;
mod editor;
mod link;
mod planted;
mod settings;

use testing::Project;

const MAIN: &str = "declare i64 @area(i64)

define i64 @main() {
  %area = call i64 @area(i64 3)
  ret i64 %area
}
";

const AREA: &str = "define double @area(double %side) {
  %area = fmul double %side, %side
  ret double %area
}
";

/// Two modules that disagree about `@area`.
fn disagreeing() -> Project {
    Project::new().with("main.ll", MAIN).with("area.ll", AREA)
}
