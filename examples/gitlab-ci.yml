# A job for .gitlab-ci.yml. Set IRLENS_REPOSITORY to the place where you keep irlens, and
# IRLENS_REVISION to a commit.
irlens:
  image: rust:1.95-bookworm
  variables:
    IRLENS_REPOSITORY: https://example.com/irlens.git
    IRLENS_REVISION: main
  cache:
    key: irlens-$IRLENS_REVISION
    paths: [.irlens]
    when: always
  before_script:
    - apt-get update && apt-get install -y --no-install-recommends llvm-22-dev
    - cargo install --locked --root .irlens --git "$IRLENS_REPOSITORY" --rev "$IRLENS_REVISION" irlens
  script:
    - .irlens/bin/irlens check --output-format gitlab > code-quality.json
  artifacts:
    when: always
    reports:
      codequality: code-quality.json
