openapi: 3.0.3
info:
  title: chatie-local
  version: "1"
  description: >-
    Finds entities, relations, events and knowledge graphs in documents. A server that was started with
    credentials speaks TLS and needs the bearer token; one that was not answers only to a loopback name.
security: [{}, {token: []}]
paths:
  /v1/extract:
    post:
      operationId: extract
      summary: Extract from a text or a file
      description: "With exactly `Accept: text/html`, the reply is the offline review page of the records."
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [text]
              additionalProperties: false
              properties:
                text: {type: string}
                id: {type: string, description: The record's id. The default is "text".}
                task: {$ref: "#/components/schemas/Task"}
                schema:
                  description: A name from /v1/schemas, or a schema of up to 64 KiB and 256 labels.
                  oneOf: [{type: string}, {type: object}, {type: array, items: {}}]
                types:
                  description: Some of the schema's labels or, with no schema, any names.
                  type: array
                  minItems: 1
                  maxItems: 256
                  items: {type: string}
                lang: {$ref: "#/components/schemas/Language"}
                min_confidence: {$ref: "#/components/schemas/Confidence"}
          multipart/form-data:
            schema:
              type: object
              required: [file]
              additionalProperties: false
              properties:
                file: {type: string, format: binary, description: "Text, PDF, DOCX, HTML, email, JSON Lines or CSV. Its name tells which."}
                task: {$ref: "#/components/schemas/Task"}
                schema: {type: string, description: "A name, or a schema as JSON."}
                types: {type: string, description: "Names, joined with commas."}
                lang: {$ref: "#/components/schemas/Language"}
                min_confidence: {type: string, description: A number from 0 to 1.}
                encoding: {type: string, description: The WHATWG name of the encoding of a text file with no BOM.}
                text_field: {type: string, description: The field or column of JSON Lines or CSV that holds the text.}
                id_field: {type: string, description: The field or column that holds the id.}
      responses:
        "200":
          description: A text's record, or a line for each document in a file. A document that cannot be read has a failed record.
          headers:
            Chatie-Schema-Warnings:
              description: How many parts of an inline schema were not used or look like slips. Absent when there are none.
              schema: {type: integer, minimum: 1}
          content:
            application/json: {schema: {$ref: "#/components/schemas/Record"}}
            application/x-ndjson: {schema: {type: string, description: Each line is a Record.}}
            text/html: {schema: {type: string}}
        "400": {$ref: "#/components/responses/Wrong"}
        "401": {$ref: "#/components/responses/NoToken"}
        "403": {$ref: "#/components/responses/Foreign"}
        "408": {$ref: "#/components/responses/TooSlow"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "415": {$ref: "#/components/responses/Wrong"}
        "422": {$ref: "#/components/responses/Wrong"}
        "429":
          description: The queue is full.
          headers:
            Retry-After: {required: true, description: Seconds to wait., schema: {type: integer}}
          content: &error
            application/json: {schema: {$ref: "#/components/schemas/Error"}}
        "500": {description: The model failed., content: *error}
  /v1/schemas:
    get:
      operationId: listSchemas
      summary: List the schemas that have names, the operator's first
      responses:
        "200":
          description: The schemas.
          content: {application/json: {schema: {$ref: "#/components/schemas/Schemas"}}}
        "401": {$ref: "#/components/responses/NoToken"}
        "403": {$ref: "#/components/responses/Foreign"}
  /metrics:
    get:
      operationId: metrics
      summary: Prometheus metrics
      responses:
        "200": {description: The metrics., content: {text/plain: {schema: {type: string}}}}
        "401": {$ref: "#/components/responses/NoToken"}
        "403": {$ref: "#/components/responses/Foreign"}
  /health:
    get:
      operationId: health
      summary: Answers once the model is loaded
      security: []
      responses:
        "200":
          description: The server takes requests.
          content:
            application/json:
              schema: {type: object, required: [status], additionalProperties: false, properties: {status: {type: string, enum: [ok]}}}
        "403": {$ref: "#/components/responses/Foreign"}
  /openapi.json:
    get:
      operationId: describe
      summary: This description
      security: []
      responses:
        "200": {description: The description., content: {application/json: {schema: {type: object}}}}
        "403": {$ref: "#/components/responses/Foreign"}
  /:
    get:
      operationId: page
      summary: The page on which to paste text or drop a file
      security: []
      responses:
        "200": {description: The page., content: {text/html: {schema: {type: string}}}}
        "403": {$ref: "#/components/responses/Foreign"}
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  responses:
    Wrong: {description: The request cannot be met as it stands., content: *error}
    NoToken: {description: The token is missing or wrong., content: *error}
    Foreign: {description: The Host or the Origin is not this server's., content: *error}
    TooSlow: {description: The request took more than two minutes to arrive., content: *error}
    TooLarge: {description: "The body, the text in its file, the schema or the types are past a limit.", content: *error}
  schemas:
    Error:
      type: object
      required: [error]
      additionalProperties: false
      properties:
        error: {type: string, description: The cause and the next step. It quotes nothing of the request.}
    Task: {type: string, enum: [ner, re, ee, kg]}
    Language: {type: string, enum: [en, zh], description: The language of the prompts. By default it is detected for each document.}
    Confidence: {type: number, minimum: 0, maximum: 1}
    Names: {type: array, items: {type: string}}
    Schemas:
      type: object
      required: [model, fixed, schemas]
      additionalProperties: false
      properties:
        model: {type: string}
        fixed: {type: boolean, description: "The model has an adapter, and takes only the one schema and task listed."}
        schemas:
          type: array
          items:
            type: object
            required: [name, description, tasks]
            additionalProperties: false
            properties:
              name: {type: string}
              description: {type: string}
              tasks: {type: array, items: {$ref: "#/components/schemas/Task"}}
              taught:
                description: The tasks for which the server has examples. They take no types, lang or min_confidence.
                type: array
                items: {$ref: "#/components/schemas/Task"}
              entity_types: {$ref: "#/components/schemas/Names"}
              relations: {$ref: "#/components/schemas/Names"}
              events: {$ref: "#/components/schemas/Names"}
    Record:
      type: object
      required: [version, id, status, text, model, settings]
      additionalProperties: false
      properties:
        version: {type: integer, enum: [1]}
        id: {type: string}
        status: {type: string, enum: [ok, incomplete, failed]}
        problems: {type: array, items: {type: string}}
        text: {type: string}
        <<: &items
          entities: {type: array, items: {$ref: "#/components/schemas/Entity"}}
          relations: {type: array, items: {$ref: "#/components/schemas/Relation"}}
          events: {type: array, items: {$ref: "#/components/schemas/Event"}}
        candidates: {type: object, description: The items under the confidence threshold., additionalProperties: false, properties: *items}
        answers:
          description: Counts of the model's answers, when no grammar holds them.
          type: object
          additionalProperties: false
          properties: {total: {type: integer}, valid_json: {type: integer}, conforming: {type: integer}}
        model: {type: string}
        settings:
          type: object
          required: [task, schema, fingerprint]
          properties:
            task: {$ref: "#/components/schemas/Task"}
            schema: {type: string}
            strategy: {type: string}
            constrain: {type: string}
            language: {$ref: "#/components/schemas/Language"}
            min_confidence: {$ref: "#/components/schemas/Confidence"}
            fitted: {type: boolean}
            fingerprint: {type: string}
    Mention:
      type: object
      required: [text, start, end]
      additionalProperties: false
      properties: &mention
        text: {type: string}
        type: {type: string}
        start: {type: integer, minimum: 0, description: In code points of the record's text.}
        end: {type: integer, minimum: 0, description: Exclusive.}
        page: {type: integer, minimum: 1}
        normalized: {type: string, description: "The value unwrapped, where it crosses a line break."}
    Attributes: {type: object, additionalProperties: {type: string}}
    Entity:
      type: object
      required: [text, type, start, end]
      additionalProperties: false
      properties:
        <<: *mention
        confidence: {$ref: "#/components/schemas/Confidence"}
        attributes: {$ref: "#/components/schemas/Attributes"}
    Relation:
      type: object
      required: [subject, predicate, object]
      additionalProperties: false
      properties:
        subject: {$ref: "#/components/schemas/Mention"}
        predicate: {type: string}
        object: {$ref: "#/components/schemas/Mention"}
        qualifiers: {type: object, additionalProperties: {$ref: "#/components/schemas/Mention"}}
        page: {type: integer, minimum: 1}
        confidence: {$ref: "#/components/schemas/Confidence"}
        attributes: {$ref: "#/components/schemas/Attributes"}
    Event:
      type: object
      required: [type, arguments]
      additionalProperties: false
      properties:
        type: {type: string}
        trigger: {$ref: "#/components/schemas/Mention"}
        arguments: {type: array, items: {$ref: "#/components/schemas/Argument"}}
        page: {type: integer, minimum: 1}
        confidence: {$ref: "#/components/schemas/Confidence"}
        attributes: {$ref: "#/components/schemas/Attributes"}
    Argument:
      type: object
      required: [role, text, start, end]
      additionalProperties: false
      properties:
        <<: *mention
        role: {type: string}
        confidence: {$ref: "#/components/schemas/Confidence"}
