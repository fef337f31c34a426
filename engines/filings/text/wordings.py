"""The many wordings of each finding and of each fact in a note, beside those of its look-alikes.

A company picks one of each set anew each year. A slot that holds a figure stays outside any choice,
so that a solution can read it back.
"""

Ways = tuple[str, ...]

# Staff

STAFF: Ways = (
    "At {end} we had [about|approximately] {staff} employees.",
    "Our workforce numbered {staff} when the year closed.",
    "We ended fiscal {year} with {staff} people on our payroll.",
    "Some {staff} colleagues worked for us on {end}, counting both full and part time.",
    "Head count stood at {staff} on the last day of the year.",
    "The company and its subsidiaries employed {staff} persons as of {end}.",
    "Our work is done by a staff that was {staff} strong at the year's end.",
)
NOT_STAFF: Ways = (
    "That leaves out about {others} contractors, who are employees of other firms.",
    "Agencies supplied a further {others} temporary workers, whom we do not count as employees.",
    "About {others} of these employees were hired during the year.",
    "Roughly {others} of our employees work part time.",
)

# Suppliers

SUPPLIER_NOTICE: Ways = (
    "In the [third|fourth] quarter one of our principal suppliers gave notice that it would stop"
    " serving us.",
    "A vendor on which we rely heavily told us during the year that it would not renew"
    " its contract.",
    "Late in the year the firm that fills the largest share of our orders elected to end the"
    " relationship.",
    "Our main source for one critical need announced in fiscal {year} that it was dropping our"
    " account.",
    "We received a letter of termination this year from a provider that is among our most"
    " important.",
    "One of the few companies that we could not readily do without has informed us that deliveries"
    " would cease.",
    "During the year a key partner in our supply chain invoked its right to walk away from our"
    " agreement.",
    "A major counterparty in our purchasing resolved in the second half to take no more"
    " orders from us once its term ran out.",
)
SUPPLIER_OTHER: Ways = (
    "In the [third|fourth] quarter a minor supplier gave notice that it would stop serving us, and"
    " its small volume went to others within weeks.",
    "We told one of our principal suppliers during the year that we would not renew its contract,"
    " having found better terms elsewhere.",
    "Late in the year the firm that fills the largest share of our orders elected to extend the"
    " relationship.",
    "Our main source for one critical need announced in fiscal {year} that it was dropping a line"
    " that we do not buy.",
    "We sent a letter of termination this year to a provider whose quality had fallen short, and"
    " which asked to stay.",
    "No key partner in our supply chain has invoked its right to walk away from our agreement.",
    "A vendor on which we rely heavily told us during the year that it had new owners, who will"
    " honor its contract.",
    "The press reported that deliveries from a major provider would cease, but it has given us no"
    " such notice and denies the story.",
)
SUPPLIER_REVIEW: Ways = (
    "Our purchasing staff have since gone through the volumes, prices and lead times of all our"
    " larger agreements, visited several of the firms concerned, and reported what they found to"
    " senior management and to the board at its next regular meeting.",
    "As our policy requires whenever such a question arises, we reviewed the stocks that we hold,"
    " the orders that are outstanding and the other sources that are open to us, and we discussed"
    " the position with the board before the year closed.",
    "Arrangements of this kind set prices for a year at a time, oblige us to share forecasts of our"
    " needs, and allow a period of some months in which orders that were already placed must still"
    " be filled on the agreed terms.",
)
NOTICE_STANDS: Ways = (
    "Talks did not change its mind, and we are qualifying a replacement.",
    "The decision is final, and takes effect in the coming year.",
    "We asked it to withdraw, and it has declined.",
    "Our offer of a new agreement was not taken up, so the business must move elsewhere.",
    "Nothing has been signed to keep it, and we no longer expect that anything will be.",
    "We had hoped for a reversal, but are now preparing for its departure.",
)
NOTICE_WITHDRAWN: Ways = (
    "Talks changed its mind, and we have stopped qualifying a replacement.",
    "The decision proved not to be final, and supply will go on as before.",
    "We asked it to withdraw, and it has done so.",
    "Our offer of a new agreement was taken up, so the business need not move elsewhere.",
    "Terms have now been signed that keep it for [three|four] more years.",
    "We had been preparing for its departure, but it has since reversed itself.",
)
SUPPLY_STEADY: Ways = (
    "We go on qualifying second sources as a precaution.",
    "We do not expect any interruption in the coming year.",
    "No change to our plans was thought necessary.",
)

# Customers and receivables

CUSTOMER: Ways = (
    "Our largest customer [accounted for|made up] {share} of revenue in fiscal {year}.",
    "Sales to a single buyer came to {share} of the year's total, and no other bought as much.",
    "We earned {share} of our revenue from the account that ranks first.",
    "One client, with its affiliates, was the source of {share} of sales, which is more than any"
    " other.",
    "Of each dollar that we billed in fiscal {year}, the biggest purchaser's part was {share}.",
    "No customer gave us more business than the one that provided {share} of consolidated revenue.",
    "Our top relationship contributed {share} of the top line this year.",
)
NOT_CUSTOMER: Ways = (
    "Our ten largest customers together accounted for {others} of revenue.",
    "The largest balance owed by any customer was {owed} of receivables.",
    "Customers under contracts of more than a year made up {others} of revenue.",
)
CUSTOMER_TABLE: Ways = (
    "The table gives the parties on which our business is most concentrated.",
    "A few accounts are significant to us, as shown below.",
    "We identify by letter those with which we do the most business.",
)
RECEIVABLES: Ways = (
    "The balance of accounts receivable {moved}.",
    "What customers owed us at the year's end {moved}.",
    "Trade receivables, net of the allowance, {moved}.",
    "The total of invoices awaiting payment {moved}.",
    "The amount billed and not yet collected {moved}.",
)
TERMS_EXTENDED: Ways = (
    "During the year we [extended|lengthened] the payment terms of some customers.",
    "To win orders, we gave a number of buyers more time to settle.",
    "Several large accounts now pay on schedules well beyond our customary ones.",
    "Collections slowed after we relaxed the conditions on which we sell.",
    "We agreed to let certain purchasers defer what they owe into the next fiscal year.",
    "A program of easier credit, begun in the first quarter, has left invoices open for longer.",
    "More of this year's sales were made with delayed due dates than in the past.",
    "Our sales force was allowed to offer longer dating, and many clients took it.",
)
TERMS_USUAL: Ways = (
    "During the year we did not [extend|lengthen] the payment terms of any significant customer.",
    "A number of buyers asked for more time to settle, and we declined.",
    "Our large accounts pay on our customary schedules.",
    "We have not relaxed the conditions on which we sell.",
    "Payment is [usually|generally] due within [30|45|60] days, as it was in the past.",
    "We considered a program of easier credit, and decided against it.",
    "Some competitors offer longer dating, which we have not matched.",
)

# Other income

GAIN: Ways = (
    "It includes a gain of {gain} before tax on [the sale of|selling] a surplus {site} in the third"
    " quarter, which we do not expect to recur.",
    "In the third quarter we parted with one {site} for {gain} more than its carrying amount.",
    "Of that sum, {gain} is the pretax profit on a property that we no longer needed.",
    "A buyer's price for an idle {site} exceeded its book value by {gain}, all of which is counted"
    " here.",
    "The figure was lifted by {gain} when we divested a site, an event outside our usual business.",
    "We realized {gain}, before tax, by disposing of real estate that had ceased to fit our plans.",
    "A one-time credit of {gain} arose on transferring a vacated {site} to a new owner.",
    "Closing on an unused location added {gain} that later years will not have.",
)
GAIN_TAX: Ways = (
    "Tax on the gain was {tax}.",
    "The transaction raised our tax charge by {tax}.",
    "We provided {tax} of income tax against it.",
    "The related tax, {tax}, is shown with the rest of our income tax.",
)
NO_GAIN: Ways = (
    "It includes no gain on the sale of a surplus {site} or of any other property.",
    "We had one {site} appraised at more than its carrying amount, but have kept it and recorded"
    " nothing.",
    "Any profit on a property that we no longer needed would be shown here, and there was none.",
    "A buyer's offer for an idle {site} lapsed without a sale.",
    "We divested no site this year, and nothing in the figure is outside our usual business.",
    "No one-time credit arose in the year.",
)
GAIN_TABLE: Ways = (
    "The table shows what other income is made of.",
    "Income from outside our operations was as follows.",
    "The components of this line are set out below.",
)
GAIN_LABELS: Ways = (
    "Gain on sale of property",
    "Disposal of surplus site",
    "Proceeds over book value of assets sold",
    "Profit on divested real estate",
)

# The covenant

LIMIT: Ways = (
    "For this year our credit agreement [caps total debt at|limits total debt to] {limit} times"
    " EBITDA.",
    "We have promised our banks that borrowings at this year's end would not exceed {limit} times"
    " EBITDA.",
    "The ceiling that our lenders set on debt over EBITDA for fiscal {year} is {limit}.",
    "Our loan documents call for a ratio of debt to EBITDA no higher than {limit} to one.",
    "Under the revolving facility, the most that we may owe is EBITDA multiplied by {limit}.",
)
RATIO: Ways = (
    "At {end} the ratio was {ratio}.",
    "The test came out at {ratio}.",
    "Measured on the last day of the year, our leverage stood at {ratio}.",
    "We closed the year at {ratio} times.",
    "Our certificate to the agent bank showed a multiple of {ratio}.",
)
BREACHED: Ways = (
    "We did not meet this covenant, and the lenders have granted a waiver.",
    "That put us in default, which the banks have agreed to excuse for a fee.",
    "Having gone over, we obtained the syndicate's consent not to call the loans.",
    "We were therefore out of compliance until an amendment relieved us of the test.",
    "The excess entitled our creditors to demand repayment, a right that they have given up.",
    "This was more than is allowed, and we have been forgiven for this one date only.",
    "We failed the requirement, but hold a letter in which the lenders forgo their remedies.",
    "Relief was needed and was given, at the price of a higher margin.",
)
COMPLIED: Ways = (
    "We met this covenant, and have not asked the lenders for a waiver.",
    "That left us clear of default, which the banks would be under no duty to excuse.",
    "Had we gone over, we would have needed the syndicate's consent not to call the loans.",
    "We were therefore in compliance, and no amendment was required.",
    "Any excess would have entitled our creditors to demand repayment.",
    "This was no more than is allowed.",
    "If we did not meet this covenant in a later year, we could not be sure of a waiver.",
    "No relief was needed, and our margin is unchanged.",
)
COVENANT_TABLE: Ways = (
    "Our credit agreement has one financial test, whose terms and result are tabulated below.",
    "The table compares our debt, as a multiple of EBITDA, with what our lenders allow.",
    "We report the following to our banks each year.",
)
LIMIT_LABELS: Ways = ("Maximum permitted", "Ceiling for the year", "Required, not more than")
RATIO_LABELS: Ways = ("Actual", "As calculated", "Result at year end")
RATIO_REVISED: Ways = (
    "The multiple in Note {note} was taken from preliminary accounts, and on the final ones it is"
    " {ratio}.",
    "After the books closed, the agent bank disallowed an adjustment behind the figure in Note"
    " {note}, which becomes {ratio}.",
    "We have sent our banks a corrected certificate, with {ratio} in place of the result in Note"
    " {note}.",
    "A borrowing was left out of the calculation in Note {note}, and counting it gives {ratio}.",
    "The outcome that Note {note} reports has been superseded by a recomputation at {ratio}.",
)
RATIO_STANDS: Ways = (
    "The final accounts did not alter what Note {note} says of our credit agreement.",
    "After the books closed, the agent bank reviewed the figures in Note {note} and proposed no"
    " adjustment.",
    "We have had no cause to send our banks a corrected certificate.",
)

# Leases and lawsuits

LEASES: Ways = (
    "Payments committed under these operating leases total {amount}.",
    "The rent that we are bound to pay over their remaining terms comes to {amount}.",
    "We cannot cancel these contracts, and owe {amount} under them in all future years.",
    "Our landlords and lessors are due a further {amount} before the agreements expire.",
    "Minimum future rentals were {amount} at {end}.",
    "Taken to their ends, the arrangements oblige us to spend {amount}.",
)
LEASES_TABLE: Ways = (
    "What we must still pay under them falls due as follows.",
    "The table schedules our remaining obligations.",
    "Future minimum payments are shown below.",
)
LEASES_REVISED: Ways = (
    "A contract that was in force at {end} was missed in preparing Note {note}, and with it our"
    " future rent is {amount}.",
    "A later check of our property records shows that the sum owed to lessors at the year's end was"
    " {amount}, and not as Note {note} has it.",
    "Readers should replace the total for rented premises and equipment in Note {note}"
    " with {amount}.",
    "Renewals signed before the close reached our accountants afterward, and bring the rental"
    " obligation in Note {note} to {amount}.",
)
LEASES_STAND: Ways = (
    "Since {end} we have signed for space at a yearly rent of {other}, which belongs to the new"
    " year and does not change Note {note}.",
    "A later check of our property records found nothing to correct in Note {note}.",
    "We are negotiating lease renewals that could cost {other} a year, but have signed none.",
)
POSSIBLE_LOSS: Ways = (
    "Further losses of up to {amount} are reasonably possible.",
    "If these cases go against us, we could have to pay as much as {amount} beyond that.",
    "We put the top of the range of additional exposure at {amount}.",
    "An unfavorable result might cost another {amount} at most, for which nothing is recorded.",
    "Over and above the reserve, our counsel sees a risk of no more than {amount}.",
    "The unaccrued part of what we may lose is estimated at between nothing and {amount}.",
    "Outcomes that are less than likely but more than remote could add up to {amount}.",
)
ACCRUED: Ways = (
    "We have accrued {accrued} for the losses that we think probable.",
    "Our reserve for those that we expect to lose or settle is {accrued}.",
    "A liability of {accrued} covers the payments that we consider likely.",
)
LOSS_REPLACED: Ways = (
    "On {day} a court ruled on several of the claims in Note {note}, and the most that we could pay"
    " in excess of the amount set aside is now {amount}.",
    "Following a mediation on {day}, {amount} takes the place of the upper estimate for disputes"
    " given in Note {note}.",
    "Expert reports exchanged on {day} lead us to revise the worst case in Note {note}, apart from"
    " what is already provided, to {amount}.",
)
LOSS_RAISED: Ways = (
    "On {day} more plaintiffs joined one of the actions in Note {note}, which adds {change} to the"
    " upper estimate there and nothing to the liability recorded.",
    "A class was certified on {day}, so the worst case in Note {note} is too low by {change},"
    " although our provision stands.",
    "An appeal that we lost on {day} revived claims that lift the ceiling on unrecorded damages in"
    " Note {note} by {change}.",
)
LOSS_LOWERED: Ways = (
    "On {day} some plaintiffs left one of the actions in Note {note}, which takes {change} off the"
    " upper estimate there and nothing off the liability recorded.",
    "A class was refused on {day}, so the worst case in Note {note} is too high by {change},"
    " although our provision stands.",
    "An appeal that we won on {day} ended claims that made up {change} of the ceiling on unrecorded"
    " damages in Note {note}.",
)
LOSS_STANDS: Ways = (
    "On {day} a court ruled on procedure in one of the actions in Note {note}, in which the"
    " plaintiffs demand {other}, and our estimates are unaffected.",
    "A mediation on {day} ended without agreement after the other side asked for {other}, and we"
    " have revised nothing in Note {note}.",
    "On {day} we paid {other} to settle a claim for which we had fully provided, which leaves the"
    " upper estimate in Note {note} as it was.",
    "An appeal was argued on {day} over an award of {other}, a risk that Note {note} already"
    " allows for.",
)

# The auditor

AUDITOR_CHANGED: Ways = (
    "During the year {new} replaced {old} as our independent auditor, as we reported on Form 8-K.",
    "These statements are the first to be examined by {new}, which succeeded {old} after a"
    " difference of opinion with management.",
    "Our relationship with {old} ended in fiscal {year} with an accounting question unresolved, and"
    " the work passed to {new}.",
    "{old} gave up the engagement partway through the year, whereupon the audit committee turned to"
    " {new}.",
    "The opinion in Item 8 is that of {new}, whereas last year's came from {old}, with which we had"
    " been at odds.",
    "We retained {new} when {old} stepped aside over a disputed treatment.",
    "Following the departure of {old}, described in a current report, our accountants are {new}.",
    "{new} took over from {old} this year, and was free to ask it about the point on which we"
    " differed.",
)
AUDITOR_KEPT: Ways = (
    "None.",
    "{new} continued as our independent auditor, and we had no disagreement with it.",
    "During the year a new lead partner replaced the last at {new}, as the rules on rotation"
    " require.",
    "The audit committee invited other firms to bid for the engagement, and then kept {new}.",
    "We changed the firm that helps with our internal audit, which has no bearing on the"
    " appointment of {new}.",
    "No accountant resigned, declined to stand again or was dismissed during the year.",
    "The opinion in Item 8 is that of {new}, as was last year's.",
)
AUDITOR_LEFT: Ways = (
    "{old} has [resigned|declined to stand again] as our independent auditor.",
    "{old} has told the audit committee that it will not complete this year's engagement.",
    "Our relationship with {old} has ended at that firm's request.",
    "We have received a letter in which {old} steps aside as our accountants.",
)
AUDITOR_ENGAGED: Ways = (
    "The audit committee has engaged {new} to audit fiscal {year}.",
    "{new} has accepted appointment in its place, beginning with fiscal {year}.",
    "The statements for fiscal {year} will be examined by {new}.",
    "After hearing from several firms, the committee chose {new} for fiscal {year}.",
)

# Restatements

WITHDRAWN: Ways = (
    "Our audit committee has concluded that our statements for fiscal {year} should no longer be"
    " relied upon.",
    "Investors should disregard the accounts that we published for fiscal {year}.",
    "The board has withdrawn our fiscal {year} statements, having learned of a material error.",
    "We have determined that the results reported for fiscal {year} are wrong, and must"
    " not be used.",
    "An internal review has found that our annual figures for fiscal {year} cannot stand.",
)
RESTATES: Ways = (
    "This amendment restates the fiscal {year} statements that we filed on {first}.",
    "We are filing this amendment to correct an error in the accounts for fiscal {year}, first"
    " issued on {first}.",
    "The figures in this document supersede those in our report of {first} for fiscal {year}.",
    "Our report of {first} overstated the results of fiscal {year}, and is replaced in full by this"
    " one.",
    "What follows is our annual report for fiscal {year}, with the numbers published on {first} put"
    " right.",
    "We have revised the fiscal {year} statements since {first}, and reissue them here.",
)
ADDS_PART_THREE: Ways = (
    "This amendment adds Part III to the report for fiscal {year} that we filed on {first}, because"
    " our proxy statement will be late.",
    "We are filing this amendment to supply Part III, which our report of {first} for fiscal {year}"
    " left to the proxy statement.",
    "The items in this document supersede Part III of our report of {first} for fiscal {year}.",
    "We have revised our fiscal {year} report of {first}, only so as to give Part III in full.",
)
WEAKNESS: Ways = (
    "They have now concluded that these were not effective, because of a material weakness in the"
    " review of contracts signed near the end of a period.",
    "They have withdrawn their earlier finding, since nothing ensured that our"
    " accountants saw every"
    " term agreed late in a period.",
    "On looking again they found a serious gap, which let unearned sales be booked at the"
    " close of a"
    " period.",
    "They no longer regard these as adequate, given the failure to catch revenue recorded in the"
    " wrong period.",
)
EFFECTIVE: Ways = (
    "They concluded that these were effective.",
    "They found no material weakness, and judged both to be effective.",
    "In their view both gave the reasonable assurance for which they were designed.",
)

# Current reports and the discussion

SITE_SOLD: Ways = (
    "We have completed the sale of a surplus {site} for {price}.",
    "A buyer has paid us {price} for one {site} that we no longer use.",
    "Title to an idle {site} has passed to its new owner, in exchange for {price} in cash.",
    "We have closed on the divestiture of a vacated property, and received {price}.",
)
WAIVED: Ways = (
    "In it the lenders waive the leverage covenant for fiscal {year}, in return for a [fee|higher"
    " margin].",
    "It relieves us of the test of debt against earnings at the end of fiscal {year}.",
    "The banks agree in it not to act on the level of our borrowings when fiscal {year} closed.",
    "It excuses our failure to keep within the financial limit for fiscal {year}.",
)
BAD_YEAR: Ways = (
    "Output lost at our largest {site} [weighed on|held back] the margin.",
    "We bore the cost of a long interruption at one {site}.",
    "Contracts priced before our costs rose [hurt|depressed] the result.",
    "We paid heavily to expedite {inputs} after a shortage.",
    "Rework and concessions to customers followed a lapse in quality.",
)
