openapi: 3.1.0
info:
  title: Tine
  version: 0.1.0
  description: >-
    The routes of a topology, the same locally and behind API Gateway. A query parameter that a
    route does not list is refused.
  license:
    name: Apache-2.0
    identifier: Apache-2.0
servers:
  - url: http://127.0.0.1:8080
    description: ./tine up
security:
  - {}
  - sigv4: []
tags:
  - name: query
    description: Served by the query function, which cannot write.
  - name: ingest
    description: Served by the ingest function.

paths:
  /drpc/{function}/{args}:
    get:
      operationId: callWithArgs
      tags: [query]
      summary: Calls a DRPC function with the rest of the path as its arguments.
      parameters:
        - $ref: '#/components/parameters/function'
        - name: args
          in: path
          required: true
          description: May hold slashes. A plus sign is a plus sign.
          schema: {type: string}
      responses:
        '200': {$ref: '#/components/responses/Tuples'}
        default: {$ref: '#/components/responses/Problem'}

  /drpc/{function}:
    get:
      operationId: callWithoutArgs
      tags: [query]
      summary: Calls a DRPC function with empty arguments.
      parameters:
        - $ref: '#/components/parameters/function'
      responses:
        '200': {$ref: '#/components/responses/Tuples'}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: callWithBody
      tags: [query]
      summary: Calls a DRPC function with the body as its arguments.
      parameters:
        - $ref: '#/components/parameters/function'
      requestBody:
        content:
          text/plain:
            schema: {type: string}
      responses:
        '200': {$ref: '#/components/responses/Tuples'}
        default: {$ref: '#/components/responses/Problem'}

  /state/{state}:
    get:
      operationId: readKeys
      tags: [query]
      summary: Reads named keys, as of the same whole txids.
      parameters:
        - $ref: '#/components/parameters/state'
        - name: key
          in: query
          required: true
          description: A key's text, or a JSON array of texts for a key of several parts.
          schema: {type: array, items: {type: string}, minItems: 1}
      responses:
        '200':
          description: Each key as it was asked for, with its value or null.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: {$ref: '#/components/schemas/Value'}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: readManyKeys
      tags: [query]
      summary: Reads named keys that are too many for a URL, as of the same whole txids.
      parameters:
        - $ref: '#/components/parameters/state'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [keys]
              additionalProperties: false
              properties:
                keys:
                  description: Each is a string, written as for the parameter `key` of the GET form.
                  type: array
                  items: {type: string}
                  minItems: 1
                  maxItems: 10000
      responses:
        '200':
          description: Each key as it was asked for, with its value or null.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: {$ref: '#/components/schemas/Value'}
        default: {$ref: '#/components/responses/Problem'}

  /state/{state}/range:
    get:
      operationId: readRange
      tags: [query]
      summary: Reads, in order, a page of the keys that start with some parts.
      parameters:
        - $ref: '#/components/parameters/state'
        - name: prefix
          in: query
          required: true
          description: The leading parts of the key, in order.
          schema: {type: array, items: {type: string}, minItems: 1}
        - name: from
          in: query
          description: The least value of the part after the prefix.
          schema: {type: string}
        - name: to
          in: query
          description: The part after the prefix is less than this.
          schema: {type: string}
        - $ref: '#/components/parameters/cursor'
      responses:
        '200': {$ref: '#/components/responses/Entries'}
        default: {$ref: '#/components/responses/Problem'}

  /state/{state}/export:
    get:
      operationId: exportState
      tags: [query]
      summary: Reads a page of all keys, in no particular order.
      parameters:
        - $ref: '#/components/parameters/state'
        - $ref: '#/components/parameters/cursor'
      responses:
        '200': {$ref: '#/components/responses/Entries'}
        default: {$ref: '#/components/responses/Problem'}

  /state/{state}/cells:
    get:
      operationId: inspectKey
      tags: [query]
      summary: Shows a key's cell in each lane, committed or not.
      parameters:
        - $ref: '#/components/parameters/state'
        - name: key
          in: query
          required: true
          schema: {type: string}
      responses:
        '200':
          description: The committed value and the cells behind it.
          content:
            application/json:
              schema:
                type: object
                required: [state, key, value, cells]
                properties:
                  state: {type: string}
                  key: {$ref: '#/components/schemas/Key'}
                  value: {$ref: '#/components/schemas/Value'}
                  cells: {type: array, items: {$ref: '#/components/schemas/Cell'}}
        default: {$ref: '#/components/responses/Problem'}

  /status:
    get:
      operationId: status
      tags: [query]
      summary: Shows the lanes, how far each shard has got, held sources and the count of dead letters.
      responses:
        '200':
          description: The status.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Status'}
        default: {$ref: '#/components/responses/Problem'}

  /topology:
    get:
      operationId: topology
      tags: [query]
      summary: Describes the streams, states, functions and steps.
      responses:
        '200':
          description: The topology.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Topology'}
        default: {$ref: '#/components/responses/Problem'}

  /dead-letters:
    get:
      operationId: listDeadLetters
      tags: [query]
      summary: Lists a page of the pending dead letters.
      parameters:
        - name: stream
          in: query
          description: Only those of this stream. A page before the last may then be empty.
          schema: {type: string}
        - name: cause
          in: query
          description: Only those whose cause has this text, in upper or lower case.
          schema: {type: string}
        - $ref: '#/components/parameters/cursor'
      responses:
        '200':
          description: A page.
          content:
            application/json:
              schema:
                type: object
                required: [items, cursor]
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/DeadLetter'}}
                  cursor: {$ref: '#/components/schemas/Cursor'}
        default: {$ref: '#/components/responses/Problem'}

  /dead-letters/{id}:
    get:
      operationId: readDeadLetter
      tags: [query]
      summary: Shows a pending dead letter with its original bytes.
      parameters:
        - name: id
          in: path
          required: true
          schema: {type: string}
        - name: offset
          in: query
          description: Where in the original bytes to start.
          schema: {type: integer, minimum: 0, default: 0}
      responses:
        '200':
          description: The dead letter, with data.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/DeadLetter'}
        default: {$ref: '#/components/responses/Problem'}

  /streams/{stream}:
    post:
      operationId: send
      tags: [ingest]
      summary: Applies the records in the body, and replies after the commit.
      description: >-
        A stream of JSON takes values in any framing, and any other stream a record for each line
        that is not blank. A stream of CloudEvents also takes one event in the binary mode, with its
        attributes in headers whose names start with ce- and its data as the body.
      parameters:
        - name: stream
          in: path
          required: true
          schema: {type: string}
        - name: Idempotency-Key
          in: header
          description: >-
            With one, a repeat applies nothing and the same key with another body is 422. Without
            one, the request is at least once.
          schema: {type: string}
        - name: Content-Encoding
          in: header
          schema: {enum: [identity, gzip]}
        - name: Tine-Other-Records
          in: header
          description: For a part of a file, the records in its other parts.
          schema: {type: integer, minimum: 0}
        - name: Tine-Other-Failures
          in: header
          description: For a part of a file, the sum of `failures` in the replies so far.
          schema: {type: integer, minimum: 0}
      requestBody:
        content:
          application/json: {}
          application/cloudevents+json: {}
          application/cloudevents-batch+json: {}
          text/plain:
            schema: {type: string}
      responses:
        '200':
          description: Every record is counted, a duplicate or a dead letter.
          content:
            application/json:
              schema:
                type: object
                required: [txid, lane, applied, duplicates, deadLetters]
                properties:
                  txid: {type: [integer, 'null'], description: 'Of the last commit, if any.'}
                  lane: {type: [integer, 'null'], description: 'Of the last commit, if any.'}
                  applied: {type: integer}
                  duplicates: {type: integer}
                  deadLetters: {type: integer}
                  failures:
                    description: Those dead letters that the failure limit counts. Absent if it has none.
                    type: integer
                  firstDeadLetters:
                    description: The first of the dead letters that it counts. Absent if it has none.
                    type: array
                    maxItems: 5
                    items:
                      type: object
                      required: [id, record, line, cause]
                      properties:
                        id: {type: string}
                        record: {type: integer, description: 'Its number in the body, from 1.'}
                        line: {type: integer, description: 'The line that it starts on, from 1.'}
                        cause: {type: string}
        default: {$ref: '#/components/responses/Problem'}

  /dead-letters/replay:
    post:
      operationId: replayDeadLetters
      tags: [ingest]
      summary: Applies dead letters, each at most once however often it is asked for.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [ids]
              additionalProperties: false
              properties:
                ids: {$ref: '#/components/schemas/Ids'}
                dryRun: {type: boolean, default: false}
      responses:
        '200':
          description: What became, or would become, of their records.
          content:
            application/json:
              schema:
                type: object
                required: [applied, duplicates, deadLetters]
                properties:
                  applied: {type: integer}
                  duplicates: {type: integer, description: Includes ids that are not pending.}
                  deadLetters: {type: integer, description: 'Failed again, and have new ids.'}
        default: {$ref: '#/components/responses/Problem'}

  /dead-letters/discard:
    post:
      operationId: discardDeadLetters
      tags: [ingest]
      summary: Gives dead letters up for good.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [ids]
              additionalProperties: false
              properties:
                ids: {$ref: '#/components/schemas/Ids'}
      responses:
        '200':
          description: How many of them were pending.
          content:
            application/json:
              schema:
                type: object
                required: [discarded]
                properties:
                  discarded: {type: integer}
        default: {$ref: '#/components/responses/Problem'}

components:
  securitySchemes:
    sigv4:
      type: apiKey
      in: header
      name: Authorization
      description: AWS Signature Version 4 for execute-api. Required on AWS, and not locally.

  parameters:
    function:
      name: function
      in: path
      required: true
      schema: {type: string}
    state:
      name: state
      in: path
      required: true
      schema: {type: string}
    cursor:
      name: cursor
      in: query
      description: From the page before.
      schema: {type: string}

  responses:
    Tuples:
      description: The function's results, each as a list of its fields.
      content:
        application/json:
          schema:
            type: array
            items: {type: array, items: {$ref: '#/components/schemas/Value'}}
          example: [[6]]
    Entries:
      description: A page of keys with their committed values.
      content:
        application/json:
          schema:
            type: object
            required: [items, cursor]
            properties:
              items:
                type: array
                items:
                  type: object
                  required: [key, value]
                  properties:
                    key: {$ref: '#/components/schemas/Key'}
                    value: {$ref: '#/components/schemas/Value'}
              cursor: {$ref: '#/components/schemas/Cursor'}
    Problem:
      description: A refusal or a failure, with its cause.
      headers:
        Retry-After:
          description: With 503, the seconds to wait.
          schema: {type: integer}
      content:
        application/problem+json:
          schema:
            type: object
            required: [title, status, detail]
            properties:
              title: {type: string}
              status: {enum: [400, 404, 409, 413, 422, 500, 503]}
              detail: {type: string}

  schemas:
    Key:
      description: The text of a key, or of each of its parts.
      type: [string, array]
      items: {type: string}
    Value:
      description: Any JSON. Decimals are strings, and null stands for no value.
    Cursor:
      description: Null on the last page. A page before it may be empty.
      type: [string, 'null']
    Ids:
      type: array
      items: {type: string}
      maxItems: 100
    Cell:
      type: object
      required: [lane, value, txid, prev, prevTxid, epoch, committed]
      properties:
        lane: {type: integer}
        value: {$ref: '#/components/schemas/Value'}
        txid: {type: integer}
        prev: {$ref: '#/components/schemas/Value'}
        prevTxid: {type: integer}
        epoch: {type: integer}
        committed: {type: boolean, description: 'If false, readers see prev.'}
    DeadLetter:
      type: object
      required: [id, stream, source, cause, arrived, size, preview]
      properties:
        id: {type: string}
        stream: {type: string}
        source: {type: string}
        cause: {type: string}
        arrived: {type: string, format: date-time}
        size: {type: integer, description: Bytes of the original.}
        preview: {type: string, description: 'The start of the original, read as UTF-8.'}
        data:
          description: Up to 1 MiB of the original from the offset on. Absent from lists.
          type: string
          contentEncoding: base64
    Status:
      type: object
      required: [topology, records, deadLetters, lanes, sources, held]
      properties:
        topology: {type: string}
        records: {type: integer}
        deadLetters: {type: integer}
        lanes:
          type: array
          items:
            type: object
            required: [lane, txid, epoch, state, records]
            properties:
              lane: {type: integer}
              txid: {type: integer, description: The last one committed.}
              epoch: {type: integer}
              state: {enum: [free, held, open, sealed]}
              records: {type: integer}
        sources:
          type: array
          items:
            type: object
            required: [source, shard, sequence, index, arrived, ageSeconds]
            properties:
              source: {type: string}
              shard: {type: string}
              sequence: {type: string}
              index: {type: integer, description: The place within an aggregate.}
              arrived: {type: string, format: date-time}
              ageSeconds: {type: integer}
        held:
          description: The sources whose next batch keeps failing, the longest held first.
          type: array
          items:
            type: object
            required: [source, shard, stream, since, until, cause]
            properties:
              source: {type: string, description: The ARN of a Kinesis stream or a queue.}
              shard: {type: [string, 'null'], description: Null for a queue.}
              stream: {type: string}
              since: {type: string, format: date-time, description: The first failure.}
              until:
                description: When the hold ends by itself, or null if it lasts as long as its cause.
                type: [string, 'null']
                format: date-time
              cause: {type: string}
    Topology:
      type: object
      required: [name, lanes, streams, states, functions, steps, inputs]
      properties:
        inputs:
          description: What each stream takes, from which `tine send` knows how to read a file.
          type: array
          items:
            type: object
            required: [stream, framing, fields]
            properties:
              stream: {type: string}
              framing:
                description: JSON takes an array for its elements, and JSON_VALUES for one record.
                enum: [LINES, JSON, JSON_VALUES]
              fields:
                type: array
                items:
                  type: object
                  required: [path, kind]
                  properties:
                    path: {type: array, items: {type: string}}
                    kind: {enum: [TEXT, NUMBER, BOOLEAN, TIME, JSON]}
        name: {type: string}
        lanes: {type: integer}
        streams: {type: array, items: {type: string}}
        functions: {type: array, items: {type: string}}
        states:
          type: array
          items:
            type: object
            required: [name, kind, aggregator, keyParts]
            properties:
              name: {type: string}
              kind: {type: string}
              aggregator: {type: string}
              keyParts: {type: array, items: {type: string}}
        steps:
          description: Each step comes after its inputs.
          type: array
          items:
            type: object
            required: [id, kind, label, inputs]
            properties:
              id: {type: integer}
              kind: {enum: [stream, drpc, state, step]}
              label: {type: string}
              inputs: {type: array, items: {type: integer}}
