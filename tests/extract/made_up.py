"""Small documents in each layout, invented for the tests."""


def grant(number="09000001", title="Kite", front="", claims=("1. A kite.",), description="<p>Of kites.</p>"):
    claims = "".join(f"<claim><claim-text>{claim}</claim-text></claim>" for claim in claims)
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE us-patent-grant SYSTEM "us-patent-grant-v45-2014-04-03.dtd" [ ]>
<us-patent-grant lang="EN">
<us-bibliographic-data-grant>
<publication-reference><document-id><country>US</country><doc-number>{number}</doc-number><kind>B2</kind>
<date>20150407</date></document-id></publication-reference>
<application-reference><document-id><doc-number>13000009</doc-number><date>20120305</date></document-id>
</application-reference>
<invention-title>{title}</invention-title>
{front}
</us-bibliographic-data-grant>
<abstract><p>It flies.</p><p>It lands.</p></abstract>
<description>{description}</description>
<claims>{claims}</claims>
</us-patent-grant>
"""


def aps(number="049000012", title="Kite", front=""):
    return f"""PATN
WKU  {number}
SRC  7
APN  1234567
APD  19880203
TTL  {title}
ISD  19900206
NCL  2
INVT
NAM  Quill, Jr.; Ada
{front}CLAS
ICL  A63H 2708
ABST
PAL  It flies
      and lands.
BSUM
PAR  Of kites.
CLMS
STM  I claim:
NUM  1.
PAR  1. A kite with
PA1  a tail.
NUM  2.
PAR  2. The kite of claim
      1. It is red.
"""


SGML = """<!DOCTYPE PATDOC PUBLIC "-//USPTO//DTD ST.32 US PATENT GRANT V2.4 2000-09-20//EN" []>
<PATDOC DTD="{version}" STATUS="BUILD 1">
<SDOBI><B100><B110><DNUM><PDAT>06200001</PDAT></DNUM></B110><B130><PDAT>B1</PDAT></B130>
<B140><DATE><PDAT>20010313</PDAT></DATE></B140></B100>
<B200><B210><DNUM><PDAT>09100001</PDAT></DNUM></B210><B220><DATE><PDAT>19990102</PDAT></DATE></B220></B200>
<B300><B310><DNUM><PDAT>198 00 001</PDAT></DNUM></B310><B320><DATE><PDAT>19980103</PDAT></DATE></B320>
<B330><CTRY><PDAT>DE</PDAT></CTRY></B330></B300>
<B500><B510><B511><PDAT>A63H 2708</PDAT></B511></B510><B540><STEXT><PDAT>&agr;-Kite</PDAT></STEXT></B540>
<B560><B561><PCIT><DOC><DNUM><PDAT>4900001</PDAT></DNUM></DOC></PCIT><CITED-BY-EXAMINER{close}></B561>
<B561><PCIT><DOC><DNUM><PDAT>D. 300001</PDAT></DNUM></DOC></PCIT><CITED-BY-OTHER{close}></B561></B560></B500>
<B700><B720><B721><PARTY-US><NAM><FNM><PDAT>Ada</PDAT></FNM><SNM><STEXT><PDAT>Quill</PDAT></STEXT></SNM></NAM>
</PARTY-US></B721></B720></B700></SDOBI>
<SDODE><PARA><PTEXT><PDAT>Of kites.</PDAT></PTEXT></PARA></SDODE>
<SDOCL><CL><CLM><PARA><PTEXT><PDAT>1. A kite with</PDAT></PTEXT></PARA><CLMSTEP><PDAT>a tail.</PDAT></CLMSTEP></CLM>
</CL></SDOCL></PATDOC>
"""

EARLY_APPLICATION = """<?xml version="1.0"?>
<!DOCTYPE patent-application-publication SYSTEM "pap-v16-2002-01-01.dtd" [
<!ENTITY US1-D00000.TIF SYSTEM "US1-D00000.TIF" NDATA TIF>]>
<patent-application-publication><subdoc-bibliographic-information>
<document-id><doc-number>20030000001</doc-number><kind-code>A1</kind-code><document-date>20030102</document-date>
</document-id><domestic-filing-data><filing-date>20020304</filing-date></domestic-filing-data>
<international-conventions><pct-application><document-id><doc-number>PCT/SE00/00001</doc-number>
<document-date>20000905</document-date></document-id></pct-application></international-conventions>
<technical-information><title-of-invention>Kite</title-of-invention></technical-information>
<assignee><name><given-name>Ada</given-name><family-name>Quill</family-name></name></assignee>
</subdoc-bibliographic-information></patent-application-publication>
"""

TITLE = "Müller’s kite – 5 µm"

TEXT_VIEW = f"""<!DOCTYPE html>
<html><head><meta charset="UTF-8"><title>US-9000001-B2 - Patent Public Search | USPTO</title></head><body>
<header><span>Date of Patent</span><span>April 07, 2015</span></header><h2>{TITLE}</h2>
<section class="grid-container-12"><p>Inventors: </p><p><strong>Quill; Ada</strong> (Ayr, GB)</p>
<p>Applicant: </p><p><strong>Quill; Ada</strong>, <strong>Kite & Co</strong></p>
<p>Family ID: </p><p>1000001234567</p><p>Filed: </p><p>March 05, 2012</p></section>
<section><h3>Related U.S. Application Data</h3><p>division parent-doc US 12000001 20090102 US 8000001 20110816
 child-doc US 13000009<br>us-provisional-application US 61000001 20080103</p></section>
<article class="grid-container-12"><p>CPC</p><p><strong>A63H27/08</strong> (20130101); A63H27/002 (20130101)</p>
<h3>Field of Classification Search</h3><p>CPC:</p><p>B64C 31/06</p></article>
<section><h3>Claims</h3><p><b>1</b>-<b>20</b>. (canceled)<br><b>21</b>. A kite with<br>1. a tail;<br>2. a line.
</p></section></body></html>
"""

DOCUMENT_JSON = f"""{{"guid": "US-9000001-B2", "inventionTitle": "{TITLE}", "familyIdentifierCur": 41000001,
"applicantName": ["Quill; Ada"], "inventorsName": ["Quill; Ada"], "claimsHtml": "1. A kite.<br />2. A red kite."}}
"""

GOOGLE = f"""<!DOCTYPE html>
<html><head><title>EP3000001B1 - Kite
 - Google Patents</title></head><body><article><span itemprop="title">{TITLE}</span>
<dl><dd itemprop="publicationNumber">EP3000001B1</dd></dl><dd itemprop="assigneeCurrent">Kite AB</dd>
<dd><time itemprop="priorityDate">2014-01-02</time></dd>
<section><ul><li><ul><li><span itemprop="Code">A63H</span></li>
<li><span itemprop="Code">A63H27/08</span><meta itemprop="Leaf"></li></ul></li></ul></section>
<section itemprop="claims"><div><claim num="0001"><span class="google-src-text">En drake.</span>A kite.</claim></div>
</section><table><tr itemprop="forwardReferences"><td><a href="/patent/US9000001B2/en">
<span itemprop="publicationNumber">US9000001B2</span></a></td><td itemprop="priorityDate">1999-01-01</td>
<td itemprop="title">Tail</td></tr></table></article></body></html>
"""

OPS = f"""<?xml version="1.0" encoding="UTF-8"?>
<ops:world-patent-data xmlns="http://www.epo.org/exchange" xmlns:ops="http://ops.epo.org">
<ops:biblio-search total-result-count="2"><ops:search-result><exchange-documents>
<exchange-document family-id="41000001" country="JP" doc-number="2015000001" kind="A"><bibliographic-data>
<invention-title lang="de">Drachen</invention-title><invention-title lang="en">{TITLE}</invention-title>
<classifications-ipcr><classification-ipcr><text>A63H  27/    08     C I   </text></classification-ipcr>
</classifications-ipcr><parties><applicants>
<applicant data-format="epodoc"><name>KITE KK&#8194;[JP]</name></applicant>
<applicant data-format="original"><name>&#20951;</name></applicant>
<applicant data-format="epodoc"><name>QUILL ADA</name></applicant></applicants>
<inventors><inventor data-format="epodoc"><name>QUILL ADA</name></inventor></inventors></parties>
</bibliographic-data></exchange-document></exchange-documents><exchange-documents>
<exchange-document status="not found" country="JP" doc-number="2015000002"><bibliographic-data/></exchange-document>
</exchange-documents></ops:search-result></ops:biblio-search></ops:world-patent-data>
"""

PATFT = f"""<HTML><HEAD><TITLE>United States Patent Application: 0100000001</TITLE></HEAD><BODY>
<TABLE><TR><TD><B>United States Patent Application</B><TD><B>20100000001</B><TR><TD><B>Kind Code</B><TD>A1
<TR><TD>Quill; Ada<TD><B>January 7, 2010</B></TABLE><font size="+1">{TITLE}</font>
<TABLE><TR><TD>Assignee:<TD><B>Kite Co</B><BR><B>Ayr</B><BR><B>GB</B><BR><BR><B>Tail Ltd</B><BR><B>Ely</B><BR>
<TR><TD>Filed:<TD><B>July 1, 2009</B></TABLE><CENTER><B>Foreign Application Data</B></CENTER>
<TABLE><TR><TH>Date<TH>Code<TH>Application Number<TR><TD>Jul 2, 2008<TD>GB<TD>0800001.1</TABLE>
<CENTER><B><I>Claims</B></I></CENTER><BR><BR>1. A kite.<BR><BR>2. A kite of claim
1. It is red.<CENTER><B><I>Description</B></I></CENTER><BR>Of kites.<CENTER>* * * * *</CENTER>Home</BODY></HTML>
"""


def _fpo_field(label, value):
    cells = f'<div class="disp_elm_title">{label}</div><div class="disp_elm_text">{value}</div>'
    return f'<div class="disp_doc2">{cells}</div>'


FPO = f"""<html><body>{_fpo_field("Title:", TITLE)}
<div class="disp_doc2"><div class="disp_elm_text"><label>United States Patent 9000001</label></div></div>
{_fpo_field("Inventors:", "Quill, Ada (Ayr, GB)<br>Reed, Bo (Ely, GB)")}
{_fpo_field("Assignee:", "Kite (Holdings), Inc. (Ayr, GB)")}{_fpo_field("Publication Date:", "04/07/2015")}
{_fpo_field("International Classes:", "<b>A63H27/08</b>; B64C31/06")}
{_fpo_field("Claims:", "What is claimed is:<br>1. A kite.<br>2. A red kite.")}</body></html>
"""
