# Both hooks run the irlens on PATH. It uses every core itself, so pre-commit starts it once.
- id: irlens-check
  name: irlens check
  description: Report errors and warnings in LLVM IR.
  entry: irlens check --force-exclude
  language: system
  files: \.ll$
  require_serial: true

- id: irlens-format
  name: irlens format
  description: Format LLVM IR.
  entry: irlens format --force-exclude
  language: system
  files: \.ll$
  require_serial: true
