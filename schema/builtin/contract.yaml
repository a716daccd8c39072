name: contract
description: Parties, dates, term, sums, governing law and obligations

entity_types:
  - {name: party, description: "a person or company, by name or by a defined term such as Buyer", exclude: "pronouns, either party"}
  - {name: agreement, description: "a contract, by title or by a defined term such as Agreement"}
  - {name: date, description: a calendar date}
  - {name: duration, description: "a length of time, such as a term or notice period"}
  - {name: money, description: a sum with its currency}
  - {name: jurisdiction, description: a state or country whose law or courts apply}
  - {name: clause, description: "a numbered section, schedule or exhibit"}

relations:
  - {name: party_to, subject_type: party, object_type: agreement, template: "{subject} is a party to {object}"}
  - {name: defined_as, description: a name and its defined term, subject_type: party, object_type: party, template: "{subject} is called {object}"}
  - {name: effective_on, subject_type: agreement, object_type: date, template: "{subject} takes effect on {object}"}
  - {name: expires_on, subject_type: agreement, object_type: date, template: "{subject} ends on {object}"}
  - {name: has_term, subject_type: agreement, object_type: duration, template: "{subject} lasts for {object}"}
  - {name: governed_by, subject_type: agreement, object_type: jurisdiction, template: "{subject} is governed by the law of {object}"}
  - {name: pays, subject_type: party, object_type: party, template: "{subject} pays {object}", qualifiers: {amount: money, deadline: ""}}
  - {name: obligation, description: what a party must or must not do, exclude: paying another party, subject_type: party, object_type: action, template: "{subject} shall {object}", qualifiers: [deadline]}
  - {name: right, description: what a party is allowed to do, subject_type: party, object_type: action, template: "{subject} may {object}"}

events:
  - {name: signing, description: a contract is made, roles: [party, agreement, date]}
  - {name: payment, description: money is paid or due, roles: [payer, payee, amount, deadline]}
  - {name: delivery, description: goods or services are provided, roles: [provider, item, deadline]}
  - {name: disclosure, description: information is revealed, roles: [discloser, information, recipient]}
  - {name: breach, description: a contract is broken, roles: [party, term]}
  - {name: renewal, description: a contract is extended, roles: [agreement, period]}
  - {name: termination, description: a contract is ended or expires, roles: [party, agreement, notice, date]}

examples:
  - text: This Supply Agreement is made on March 3, 2020 between Alder Tools, Inc. ("Seller") and Maria Chen ("Buyer").
    entities: {agreement: Supply Agreement, date: "March 3, 2020", party: ["Alder Tools, Inc.", Seller, Maria Chen, Buyer]}
    relations:
      - {subject: "Alder Tools, Inc.", predicate: party_to, object: Supply Agreement}
      - {subject: Maria Chen, predicate: party_to, object: Supply Agreement}
      - {subject: "Alder Tools, Inc.", predicate: defined_as, object: Seller}
      - {subject: Maria Chen, predicate: defined_as, object: Buyer}
    events:
      - {type: signing, trigger: made, arguments: {agreement: Supply Agreement, date: "March 3, 2020", party: ["Alder Tools, Inc.", Maria Chen]}}
  - text: The Company shall pay the Contractor $7,500 within thirty (30) days of each invoice.
    entities: {party: [Company, Contractor], money: "$7,500", duration: thirty (30) days}
    relations:
      - {subject: Company, predicate: pays, object: Contractor, qualifiers: {amount: "$7,500", deadline: within thirty (30) days of each invoice}}
    events:
      - {type: payment, trigger: pay, arguments: {payer: Company, payee: Contractor, amount: "$7,500", deadline: within thirty (30) days of each invoice}}
  - text: Headings are for convenience only and do not affect interpretation.
    entities: []
    relations: []
    events: []
  - text: Except as stated in Section 6.2, Recipient shall not disclose Confidential Information to any third party.
    entities: {clause: Section 6.2, party: Recipient}
    relations:
      - {subject: Recipient, predicate: obligation, object: disclose Confidential Information to any third party, attributes: {assertion: negated}}
    events:
      - {type: disclosure, trigger: disclose, arguments: {discloser: Recipient, information: Confidential Information, recipient: any third party}, attributes: {assertion: negated}}
  - text: The Lease takes effect on 1 July 2022, runs for five years and expires on 30 June 2027.
    entities: {agreement: Lease, date: [1 July 2022, 30 June 2027], duration: five years}
    relations:
      - {subject: Lease, predicate: effective_on, object: 1 July 2022}
      - {subject: Lease, predicate: has_term, object: five years}
      - {subject: Lease, predicate: expires_on, object: 30 June 2027}
    events:
      - {type: termination, trigger: expires, arguments: {agreement: Lease, date: 30 June 2027}}
  - text: This Agreement is governed by the laws of the State of New York.
    entities: {agreement: Agreement, jurisdiction: New York}
    relations:
      - {subject: Agreement, predicate: governed_by, object: New York}
    events: []
  - text: If Licensee breaches Article 4, Licensor may terminate this Agreement on 60 days' written notice.
    entities: {party: [Licensee, Licensor], clause: Article 4, agreement: Agreement, duration: 60 days}
    relations:
      - {subject: Licensor, predicate: right, object: terminate this Agreement, attributes: {assertion: conditional}}
    events:
      - {type: breach, trigger: breaches, arguments: {party: Licensee, term: Article 4}, attributes: {assertion: conditional}}
      - {type: termination, trigger: terminate, arguments: {party: Licensor, agreement: Agreement, notice: 60 days' written notice}, attributes: {assertion: conditional}}
  - text: Supplier shall deliver the goods listed in Exhibit B by October 15, 2024.
    entities: {party: Supplier, clause: Exhibit B, date: "October 15, 2024"}
    relations:
      - {subject: Supplier, predicate: obligation, object: deliver the goods listed in Exhibit B, qualifiers: {deadline: "by October 15, 2024"}}
    events:
      - {type: delivery, trigger: deliver, arguments: {provider: Supplier, item: the goods listed in Exhibit B, deadline: "by October 15, 2024"}}
  - text: Corvid Ltd claims that it paid Daniel Roth £12,000 under the Loan Agreement.
    entities: {party: [Corvid Ltd, Daniel Roth], money: "£12,000", agreement: Loan Agreement}
    relations:
      - {subject: Corvid Ltd, predicate: pays, object: Daniel Roth, qualifiers: {amount: "£12,000"}, attributes: {assertion: alleged}}
    events:
      - {type: payment, trigger: paid, arguments: {payer: Corvid Ltd, payee: Daniel Roth, amount: "£12,000"}, attributes: {assertion: alleged}}
  - text: The Services Agreement, which is subject to Ontario law, renews automatically for twelve months.
    entities: {agreement: Services Agreement, jurisdiction: Ontario, duration: twelve months}
    relations:
      - {subject: Services Agreement, predicate: governed_by, object: Ontario}
    events:
      - {type: renewal, trigger: renews, arguments: {agreement: Services Agreement, period: twelve months}}
  - text: Tenant shall keep insurance of at least $1,000,000 and shall indemnify Landlord, and Landlord may inspect the premises.
    entities: {party: [Tenant, Landlord], money: "$1,000,000"}
    relations:
      - {subject: Tenant, predicate: obligation, object: "keep insurance of at least $1,000,000"}
      - {subject: Tenant, predicate: obligation, object: indemnify Landlord}
      - {subject: Landlord, predicate: right, object: inspect the premises}
    events: []
  - text: If any provision is held invalid, the remaining provisions continue in full force.
    entities: []
    relations: []
    events: []
