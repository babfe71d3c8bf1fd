name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  AWS_EC2_METADATA_DISABLED: "true"

jobs:
  default:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17
          cache: maven
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: ${{ runner.temp }}/bin/micromamba
      - run: .ci/run
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: test-reports
          path: "**/target/*-reports/"

  # The runner has Docker, which Quarkus's builder image and LocalStack need.
  profile:
    name: ${{ matrix.name }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - name: native, x86-64
            runner: ubuntu-24.04
            options: -T1 -Pnative -Dquarkus.native.container-build=true
          - name: native, arm64
            runner: ubuntu-24.04-arm
            options: -T1 -Pnative -Dquarkus.native.container-build=true
          - name: LocalStack
            runner: ubuntu-24.04
            options: -T1 -Plocalstack
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 75
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17
          cache: maven
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: ./mvnw --batch-mode --no-transfer-progress ${{ matrix.options }} verify
