define void @f() personality ptr @f {
  invoke void @f() to label %done unwind label %pad
pad:
  %thrown = landingpad { ptr, i32 } cleanup catch ptr null
  resume { ptr, i32 } %thrown
done:
  unreachable
}
