openapi: 3.0.3
info:
  title: Cortex edge
  version: "1"
  description: >-
    The public API that pages and page builders send to. It answers only after the commit, names whatever it
    refuses, and keeps the rest. A request's tenant and property come from its key.
paths:
  /collect:
    post:
      operationId: collect
      summary: Store a batch of one browser's events
      requestBody:
        required: true
        content:
          application/json: { schema: { $ref: "#/components/schemas/Batch" } }
          text/plain: { schema: { type: string, description: The same JSON. It needs no preflight. } }
      responses:
        "200":
          description: Every event is stored. A repeat counts as accepted.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [accepted]
                properties:
                  accepted: { type: integer, minimum: 0 }
                  pseudonyms: { $ref: "#/components/schemas/Pseudonyms" }
        "422": { $ref: "#/components/responses/Refused" }
        "400": { $ref: "#/components/responses/Malformed" }
        "401": { $ref: "#/components/responses/UnknownKey" }
        "403": { $ref: "#/components/responses/WrongOrigin" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "429": { $ref: "#/components/responses/TryLater" }
        "503": { $ref: "#/components/responses/TryLater" }
  /forms:
    post:
      operationId: submitForm
      summary: Store one form
      requestBody:
        required: true
        content:
          application/json: { schema: { $ref: "#/components/schemas/Form" } }
          text/plain: { schema: { type: string, description: The same JSON. It needs no preflight. } }
      responses:
        "200":
          description: The form is stored. A repeat returns the same id.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [submission_id]
                properties:
                  submission_id: { $ref: "#/components/schemas/UUID" }
        "422": { $ref: "#/components/responses/Refused" }
        "400": { $ref: "#/components/responses/Malformed" }
        "401": { $ref: "#/components/responses/UnknownKey" }
        "403": { $ref: "#/components/responses/WrongOrigin" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "429": { $ref: "#/components/responses/TryLater" }
        "503": { $ref: "#/components/responses/TryLater" }
  /hooks/forms/{secret}:
    parameters:
      - { name: secret, in: path, required: true, schema: { type: string } }
    get:
      operationId: checkHook
      summary: Check the address, storing nothing
      responses:
        "200": { $ref: "#/components/responses/Reported" }
        "400": { $ref: "#/components/responses/Malformed" }
        "401": { $ref: "#/components/responses/UnknownKey" }
        "429": { $ref: "#/components/responses/TryLater" }
        "503": { $ref: "#/components/responses/TryLater" }
    post:
      operationId: reportForm
      summary: Store the forms in a page builder's own body
      requestBody:
        content:
          application/json: { schema: {} }
          application/x-www-form-urlencoded: { schema: { type: object } }
          multipart/form-data: { schema: { type: object } }
      responses:
        "200": { $ref: "#/components/responses/Reported" }
        "400": { $ref: "#/components/responses/Malformed" }
        "401": { $ref: "#/components/responses/UnknownKey" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "429": { $ref: "#/components/responses/TryLater" }
        "503": { $ref: "#/components/responses/TryLater" }
  /sdk.js:
    get:
      operationId: sdk
      summary: The browser SDK
      responses:
        "200":
          description: The script.
          content:
            text/javascript: {}
components:
  responses:
    Reported:
      description: What could be kept is stored. It is 200 even with refusals, since builders never try again.
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            required: [refused]
            properties:
              submission_id: { $ref: "#/components/schemas/UUID" }
              refused: { type: array, items: { $ref: "#/components/schemas/Refusal" } }
    Refused:
      description: What is listed was not stored. The other members are those of the 200 answer, for what was.
      content:
        application/problem+json:
          schema:
            type: object
            additionalProperties: false
            required: [title, status, detail, refused]
            properties:
              title: { type: string }
              status: { type: integer, enum: [422] }
              detail: { type: string }
              accepted: { type: integer, minimum: 0 }
              pseudonyms: { $ref: "#/components/schemas/Pseudonyms" }
              submission_id: { $ref: "#/components/schemas/UUID" }
              refused: { type: array, minItems: 1, maxItems: 200, items: { $ref: "#/components/schemas/Refusal" } }
    Malformed:
      description: The body cannot be read.
      content: &problem
        application/problem+json: { schema: { $ref: "#/components/schemas/Problem" } }
    UnknownKey:
      description: The key is missing, unknown or retired.
      content: *problem
    WrongOrigin:
      description: The Origin header is not one of the property's.
      content: *problem
    TooLarge:
      description: The body is over its limit.
      content: *problem
    TryLater:
      description: Nothing is acknowledged. Send it again, with the same ids.
      headers:
        Retry-After: { required: true, schema: { type: integer, description: Seconds. } }
      content: *problem
  schemas:
    UUID:
      type: string
      pattern: "^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$"
    Sender:
      type: object
      required: [write_key]
      properties:
        write_key: { type: string }
        visitor_key: { type: string, pattern: "^[A-Za-z0-9_~.-]{16,64}$" }
        sent_at:
          type: string
          format: date-time
          description: When this try left, by the clock that gave `occurred_at`. The edge corrects that clock by it.
        consent:
          type: object
          additionalProperties: false
          properties:
            analytics: { $ref: "#/components/schemas/ConsentState" }
            ads: { $ref: "#/components/schemas/ConsentState" }
            source: { type: string, maxLength: 255 }
    ConsentState:
      type: string
      enum: [granted, denied, absent, pending]
    Occurrence:
      type: object
      required: [client_event_id]
      properties:
        client_event_id: { $ref: "#/components/schemas/UUID" }
        occurred_at: { type: string, format: date-time, description: Clamped to the last 30 days. }
        url: { type: string, maxLength: 8192 }
        referrer: { type: string, maxLength: 8192 }
        source_ref: { type: string, maxLength: 255 }
    Batch:
      allOf:
        - $ref: "#/components/schemas/Sender"
        - type: object
          required: [events]
          properties:
            events: { type: array, maxItems: 100, items: { $ref: "#/components/schemas/Event" } }
    Event:
      allOf:
        - $ref: "#/components/schemas/Occurrence"
        - type: object
          required: [type]
          properties:
            type: { type: string, description: A catalogued event type. }
            metadata:
              type: object
              description: >-
                Up to 8 KiB and 5 levels. For form_view, form_progress, form_error and form_submit it is a FormShape.
    Form:
      allOf:
        - $ref: "#/components/schemas/Sender"
        - $ref: "#/components/schemas/Occurrence"
        - type: object
          required: [fields]
          properties:
            fields:
              description: In the order of the form.
              anyOf:
                - type: object
                  description: By name. Each is a text, a number, a boolean or a list of those.
                  additionalProperties: true
                - { type: array, maxItems: 1000, items: { $ref: "#/components/schemas/Field" } }
            metadata: { $ref: "#/components/schemas/FormShape" }
            cookies:
              type: array
              description: >-
                The page's `_fbp`, `_ga` and `_ga_STREAM` cookies, each as NAME=VALUE. One is kept only with consent,
                and only if a connector needs it. Others, and all past the first 50, are ignored.
              items: { type: string }
    Field:
      allOf:
        - $ref: "#/components/schemas/Evidence"
        - type: object
          properties:
            name: { type: string, description: What a program knows it by. }
            values:
              type: array
              description: Texts, numbers or booleans. There are none for a field that was left blank or unticked.
              items: {}
            shown:
              type: array
              description: The text of the option behind each value.
              items: { type: string, nullable: true }
            hidden: { type: boolean, description: "The page filled it in, and not the visitor." }
            withheld: { type: boolean, description: The sender took it for a secret and kept its value back. }
    Evidence:
      type: object
      description: What a page says of a field. The first 255 characters of each text are read.
      properties:
        label: { type: string, description: "For a choice, the question and not the option." }
        placeholder: { type: string }
        group: { type: string, description: The legend of the fields around it. }
        heading: { type: string, description: The title of its part of the form. }
        type: { type: string, description: "An HTML control's type, such as email, checkbox or select-one." }
        autocomplete: { type: string }
    FormShape:
      type: object
      additionalProperties: false
      properties:
        error_code: { type: string, enum: [network, validation, rejected, timeout], description: For form_error alone. }
        form_fields:
          type: object
          maxProperties: 100
          additionalProperties:
            type: object
            additionalProperties: false
            required: [state]
            properties:
              state: { type: string, enum: [filled, empty, invalid] }
              length_bucket: { type: string, enum: ["1-5", "6-20", "20+"] }
        form_evidence:
          type: object
          description: By the names in form_fields. It only tells which field each is, and is never stored.
          additionalProperties: { $ref: "#/components/schemas/Evidence" }
    Pseudonyms:
      type: object
      description: By tool. Only with consent to analytics, and only for the property's tools.
      additionalProperties: { type: string }
    Refusal:
      type: object
      additionalProperties: false
      required: [field, code]
      properties:
        index: { type: integer, minimum: 0, description: Which event or form. Absent for a batch's own members. }
        field: { type: string, maxLength: 100 }
        code:
          type: string
          enum:
            - required
            - invalid
            - unknown_field
            - unknown_event_type
            - uncatalogued_key
            - personal_data
            - secret_field
            - hidden_field
            - unclear_consent
            - nothing_kept
            - too_long
            - too_deep
            - too_many_events
            - too_many_fields
    Problem:
      type: object
      additionalProperties: false
      required: [title, status, detail]
      properties:
        title: { type: string }
        status: { type: integer }
        detail: { type: string }
