name: clinical
description: Problems, drugs, tests, procedures and adverse events

entity_types:
  - {name: problem, description: "a disease, symptom, injury or abnormal finding, even if denied", exclude: normal findings}
  - {name: drug, description: a medicine or class of medicines, exclude: its dose}
  - {name: dose, description: an amount of a drug}
  - {name: route, description: how a drug is given}
  - {name: frequency, description: how often a drug is given}
  - {name: test, description: "a laboratory test, scan or vital sign"}
  - {name: result, description: a test's value with its unit}
  - {name: procedure, description: an operation or therapy, exclude: "drugs, tests"}

relations:
  - {name: dosed_at, subject_type: drug, object_type: dose, template: "{subject} is given at a dose of {object}", qualifiers: {route: route, frequency: frequency}}
  - {name: treats, description: a drug or procedure is used for a problem, object_type: problem, template: "{subject} treats {object}"}
  - {name: causes, description: "a drug, procedure or problem leads to a problem", object_type: problem, template: "{subject} causes {object}"}
  - {name: reveals, subject_type: test, object_type: problem, template: "{subject} shows {object}"}
  - {name: has_result, subject_type: test, object_type: result, template: "{subject} was {object}"}
  - {name: interacts_with, subject_type: drug, object_type: drug, template: "{subject} interacts with {object}"}

events:
  - {name: admission, description: a patient comes to hospital, roles: [patient, reason, time]}
  - {name: diagnosis, description: a condition is diagnosed or found, roles: [problem, test, time]}
  - {name: medication, description: a drug is started or taken, roles: [drug, dose, route, frequency, reason]}
  - {name: discontinuation, description: a drug is stopped, roles: [drug, reason, time]}
  - {name: intervention, description: an operation or therapy is done, roles: [procedure, reason, time]}
  - {name: adverse_event, description: harm from a drug or procedure, roles: [cause, effect, time]}

attributes:
  - name: assertion
    description: whether the patient has the problem
    applies_to: [problem]
    options:
      - {name: present, description: the patient has it}
      - {name: absent, description: denied or ruled out}
      - {name: possible, description: suspected but not certain}
      - {name: historical, description: in the past only}
      - {name: hypothetical, description: a risk or something to watch for}
      - {name: someone_else, description: a relative or other person has it}

examples:
  - text: A 67-year-old man was admitted on 3 May with chest pain and shortness of breath, but no fever.
    entities:
      problem:
        - {text: chest pain, attributes: {assertion: present}}
        - {text: shortness of breath, attributes: {assertion: present}}
        - {text: fever, attributes: {assertion: absent}}
    relations: []
    events:
      - {type: admission, trigger: admitted, arguments: {patient: 67-year-old man, reason: [chest pain, shortness of breath], time: 3 May}}
  - text: Started metformin 500 mg orally twice daily for type 2 diabetes.
    entities:
      drug: metformin
      dose: 500 mg
      route: orally
      frequency: twice daily
      problem: {text: type 2 diabetes, attributes: {assertion: present}}
    relations:
      - {subject: metformin, predicate: dosed_at, object: 500 mg, qualifiers: {route: orally, frequency: twice daily}}
      - {subject: metformin, predicate: treats, object: type 2 diabetes}
    events:
      - {type: medication, trigger: Started, arguments: {drug: metformin, dose: 500 mg, route: orally, frequency: twice daily, reason: type 2 diabetes}}
  - text: Chest X-ray showed a left pleural effusion and no evidence of pneumothorax.
    entities:
      test: Chest X-ray
      problem:
        - {text: left pleural effusion, attributes: {assertion: present}}
        - {text: pneumothorax, attributes: {assertion: absent}}
    relations:
      - {subject: Chest X-ray, predicate: reveals, object: left pleural effusion}
      - {subject: Chest X-ray, predicate: reveals, object: pneumothorax, attributes: {assertion: negated}}
    events:
      - {type: diagnosis, trigger: showed, arguments: {problem: left pleural effusion, test: Chest X-ray}}
  - text: The plan was discussed with the family, who agreed to a visit next week.
    entities: []
    relations: []
    events: []
  - text: Lisinopril was stopped on day 4 because it caused angioedema.
    entities:
      drug: Lisinopril
      problem: {text: angioedema, attributes: {assertion: present}}
    relations:
      - {subject: Lisinopril, predicate: causes, object: angioedema}
    events:
      - {type: discontinuation, trigger: stopped, arguments: {drug: Lisinopril, reason: angioedema, time: day 4}}
      - {type: adverse_event, trigger: caused, arguments: {cause: Lisinopril, effect: angioedema}}
  - text: Hemoglobin was 8.1 g/dL and blood pressure 92/60 mmHg, raising concern for gastrointestinal bleeding.
    entities:
      test: [Hemoglobin, blood pressure]
      result: [8.1 g/dL, 92/60 mmHg]
      problem: {text: gastrointestinal bleeding, attributes: {assertion: possible}}
    relations:
      - {subject: Hemoglobin, predicate: has_result, object: 8.1 g/dL}
      - {subject: blood pressure, predicate: has_result, object: 92/60 mmHg}
    events: []
  - text: She underwent cholecystectomy for gallstones in 2009, and her mother has breast cancer.
    entities:
      procedure: cholecystectomy
      problem:
        - {text: gallstones, attributes: {assertion: historical}}
        - {text: breast cancer, attributes: {assertion: someone_else}}
    relations:
      - {subject: cholecystectomy, predicate: treats, object: gallstones}
    events:
      - {type: intervention, trigger: underwent, arguments: {procedure: cholecystectomy, reason: gallstones, time: "2009"}}
  - text: If nausea develops, give ondansetron 4 mg IV every 8 hours.
    entities:
      problem: {text: nausea, attributes: {assertion: hypothetical}}
      drug: ondansetron
      dose: 4 mg
      route: IV
      frequency: every 8 hours
    relations:
      - {subject: ondansetron, predicate: dosed_at, object: 4 mg, qualifiers: {route: IV, frequency: every 8 hours}, attributes: {assertion: conditional}}
      - {subject: ondansetron, predicate: treats, object: nausea, attributes: {assertion: conditional}}
    events:
      - {type: medication, trigger: give, arguments: {drug: ondansetron, dose: 4 mg, route: IV, frequency: every 8 hours, reason: nausea}, attributes: {assertion: conditional}}
  - text: He denies headache, dizziness or blurred vision.
    entities:
      problem:
        - {text: headache, attributes: {assertion: absent}}
        - {text: dizziness, attributes: {assertion: absent}}
        - {text: blurred vision, attributes: {assertion: absent}}
    relations: []
    events: []
  - text: The patient claims that amoxicillin gave her this rash, which may be eczema.
    entities:
      drug: amoxicillin
      problem:
        - {text: rash, attributes: {assertion: present}}
        - {text: eczema, attributes: {assertion: possible}}
    relations:
      - {subject: amoxicillin, predicate: causes, object: rash, attributes: {assertion: alleged}}
    events:
      - {type: adverse_event, trigger: gave, arguments: {cause: amoxicillin, effect: rash}, attributes: {assertion: alleged}}
  - text: Fluconazole interacts with warfarin, so watch for bruising.
    entities:
      drug: [Fluconazole, warfarin]
      problem: {text: bruising, attributes: {assertion: hypothetical}}
    relations:
      - {subject: Fluconazole, predicate: interacts_with, object: warfarin}
    events: []
  - text: Acute kidney injury due to sepsis was diagnosed on Tuesday and treated with hemodialysis.
    entities:
      problem:
        - {text: Acute kidney injury, attributes: {assertion: present}}
        - {text: sepsis, attributes: {assertion: present}}
      procedure: hemodialysis
    relations:
      - {subject: sepsis, predicate: causes, object: Acute kidney injury}
      - {subject: hemodialysis, predicate: treats, object: Acute kidney injury}
    events:
      - {type: diagnosis, trigger: diagnosed, arguments: {problem: Acute kidney injury, time: Tuesday}}
      - {type: intervention, trigger: treated, arguments: {procedure: hemodialysis, reason: Acute kidney injury}}
  - text: History of childhood asthma; father died of a stroke.
    entities:
      problem:
        - {text: asthma, attributes: {assertion: historical}}
        - {text: stroke, attributes: {assertion: someone_else}}
    relations: []
    events: []
  - text: She is alert, walks unaided and lives with her daughter.
    entities: []
    relations: []
    events: []
