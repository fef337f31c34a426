"""The invented names, and each sector's words, that filings are written with."""

from typing import NamedTuple


class Trade(NamedTuple):
    business: str
    segments: tuple[str, ...]
    customers: str
    sites: str
    inputs: str
    regulators: str
    tailwinds: tuple[str, ...]
    headwinds: tuple[str, ...]


TRADES = {
    "Technology": Trade(
        "design and sell computing products and the software that runs on them",
        ("Platforms", "Data Center", "Edge Devices", "Security", "Support Services"),
        "enterprises, cloud operators and public bodies", "data center", "wafers and hosting",
        "privacy and export control authorities",
        ("larger renewals", "new product launches", "orders from cloud operators"),
        ("longer sales cycles", "inventory held by distributors", "delayed upgrades"),
    ),
    "Healthcare": Trade(
        "develop and supply medicines, devices and tests",
        ("Oncology", "Cardiology", "Laboratory Systems", "Surgical", "Animal Health"),
        "hospitals, wholesalers and laboratories", "laboratory", "active ingredients and reagents",
        "drug and device regulators",
        ("higher procedure volumes", "newly approved indications", "wider reimbursement"),
        ("generic competition", "lower reimbursement rates", "deferred hospital purchases"),
    ),
    "Banking": Trade(
        "take deposits, lend, and advise households and businesses",
        ("Consumer Banking", "Commercial Banking", "Wealth Management", "Payments"),
        "households, local businesses and municipalities", "branch", "technology and services",
        "federal and state banking supervisors",
        ("loan growth", "higher yields on new loans", "higher advisory fees"),
        ("competition for deposits", "weak demand for credit", "lower mortgage fees"),
    ),
    "Retail": Trade(
        "sell everyday goods through stores and online",
        ("Grocery", "Apparel", "Home Goods", "Online", "Pharmacy"),
        "households and small businesses", "distribution center", "merchandise and freight",
        "consumer protection and food safety agencies",
        ("higher store traffic", "new store openings", "larger online baskets"),
        ("lower store traffic", "store closures", "shoppers trading down"),
    ),
    "Industrials": Trade(
        "engineer, build and service heavy equipment",
        ("Flow Control", "Propulsion", "Automation", "Aftermarket", "Power Systems"),
        "manufacturers, utilities and defense contractors", "plant", "steel and castings",
        "workplace safety and environmental agencies",
        ("deliveries from backlog", "price increases", "demand for spare parts"),
        ("postponed projects", "dealer destocking", "lower order intake"),
    ),
    "Energy": Trade(
        "produce, move and refine oil and natural gas",
        ("Upstream", "Midstream", "Refining", "Chemicals", "Renewables"),
        "refiners, utilities and fuel distributors", "terminal", "drilling services and pipe",
        "pipeline and environmental agencies",
        ("higher realized prices", "new wells coming on line", "wider refining spreads"),
        ("lower realized prices", "natural field decline", "unplanned outages"),
    ),
    "Automotive": Trade(
        "design, assemble and sell vehicles and their parts",
        ("Passenger Cars", "Trucks", "Electric Drive", "Parts and Service"),
        "dealers and fleet operators", "assembly plant", "batteries and aluminum",
        "vehicle safety and emissions agencies",
        ("higher unit sales", "a richer model mix", "fleet orders"),
        ("lower unit sales", "higher dealer incentives", "model changeovers"),
    ),
}  # fmt: skip

AUDITORS = (
    "Ambrey Colt LLP", "Dunmarrow Pike LLP", "Hestle Varga LLP", "Kessary Blount LLP",
    "Oakhallow Reeve LLP", "Tarnwick Sole LLP", "Wexcombe Ardry LLP",
)  # fmt: skip
CITIES = (
    "Ashgrove, Ohio", "Belmarsh, Texas", "Corliss, Oregon", "Dunhaven, Georgia",
    "Eastmere, Illinois", "Fallbridge, Colorado", "Granholm, Minnesota", "Harrowgate, Virginia",
    "Ironvale, Pennsylvania", "Larkmoor, California", "Millhaven, Tennessee", "Northam, Arizona",
)  # fmt: skip
GIVEN_NAMES = (
    "Adaeze", "Anton", "Beatriz", "Callum", "Dalia", "Emeric", "Farah", "Gideon", "Hana", "Ismael",
    "Jolene", "Kenji", "Leona", "Mateus", "Noor", "Osric", "Priya", "Rafael", "Sunniva", "Tobias",
)  # fmt: skip
SURNAMES = (
    "Abernoth", "Brackley", "Castellane", "Delacourt", "Eskildsen", "Farrowby", "Galloran",
    "Hathersage", "Ibarrola", "Jessamy", "Kovalenne", "Lindqvarn", "Marchetta", "Nakashiro",
    "Okonwell", "Pellerine", "Quennell", "Ravensby", "Szabados", "Thackery", "Umberlin",
    "Vantongel", "Whitlowe", "Yardleigh",
)  # fmt: skip
WIRE, COMPANY_RELEASE = "Ledgerline Wire", "Company release"
COLUMNS = ("The Tape Reader", "Margin Notes", "Bourse Daily")
NAMESAKES = ("Capital Partners LP", "Realty Trust", "Logistics LLC", "Holdings LP", "Leasing LLC")
SUITORS = ("Halberd Equity", "Stonecrop Capital", "Meridew Partners", "Corvane Group")
