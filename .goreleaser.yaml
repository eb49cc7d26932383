# Release archives and Debian packages; docs/installing.md says how to build them.
# CLEW_TARGET=linux_amd64, or another id below, builds that platform alone.
version: 2
project_name: clew

before:
  hooks:
    - bash .ci/release-files .release

builds:
  - &build
    id: linux_amd64
    targets: [linux_amd64]
    skip: '{{ ne (envOrDefault "CLEW_TARGET" "linux_amd64") "linux_amd64" }}'
    main: ./cmd/clew
    env: [CGO_ENABLED=0]
    # Go records the commit itself: GoReleaser knows none in a clone without a remote.
    flags: [-trimpath, -buildvcs=auto]
    ldflags: ["-s -w -X main.release={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
  - <<: *build
    id: linux_arm64
    targets: [linux_arm64]
    skip: '{{ ne (envOrDefault "CLEW_TARGET" "linux_arm64") "linux_arm64" }}'
  - <<: *build
    id: darwin_amd64
    targets: [darwin_amd64]
    skip: '{{ ne (envOrDefault "CLEW_TARGET" "darwin_amd64") "darwin_amd64" }}'
  - <<: *build
    id: darwin_arm64
    targets: [darwin_arm64]
    skip: '{{ ne (envOrDefault "CLEW_TARGET" "darwin_arm64") "darwin_arm64" }}'
  - <<: *build
    id: windows_amd64
    targets: [windows_amd64]
    skip: '{{ ne (envOrDefault "CLEW_TARGET" "windows_amd64") "windows_amd64" }}'
  - <<: *build
    id: windows_arm64
    targets: [windows_arm64]
    skip: '{{ ne (envOrDefault "CLEW_TARGET" "windows_arm64") "windows_arm64" }}'

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    wrap_in_directory: true
    builds_info: &owner
      owner: root
      group: root
    files:
      - {src: LICENSE, info: *owner}
      - {src: README.md, info: *owner}
      - {src: docs/*, info: *owner}
      - {src: .release/clew.1, dst: man/clew.1, info: *owner}
      - {src: .release/completions/*, dst: completions, info: *owner}

nfpms:
  - formats: [deb]
    maintainer: The clew authors
    license: MIT
    section: utils
    priority: optional
    description: |-
      read and search the transcripts of coding agents
      clew reads the sessions that Claude Code, Codex, opencode and other agents
      already save. It needs no index and never changes an agent's files.
    contents:
      - {src: .release/clew.1.gz, dst: /usr/share/man/man1/clew.1.gz}
      - {src: .release/completions/clew.bash, dst: /usr/share/bash-completion/completions/clew}
      - {src: .release/completions/_clew, dst: /usr/share/zsh/vendor-completions/_clew}
      - {src: .release/completions/clew.fish, dst: /usr/share/fish/vendor_completions.d/clew.fish}
      - {src: LICENSE, dst: /usr/share/doc/clew/copyright}
      - {src: README.md, dst: /usr/share/doc/clew/README.md}
      - {src: docs/*, dst: /usr/share/doc/clew/docs}

checksum:
  name_template: checksums.txt

snapshot:
  version_template: "{{ incpatch .Version }}-snapshot"

# The files stay in dist/: nothing is uploaded.
release:
  disable: true
changelog:
  disable: true
