<!-- USPTO's weekly XML, versions 4.0 to 4.7, for grants and applications from 2005. Many names changed in 2013. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
    xmlns:p="urn:patentsys"
    exclude-result-prefixes="p">
  <xsl:import href="shared/uspto.xsl"/>

  <xsl:template match="/us-patent-grant | /us-patent-application">
    <page>
      <patent>
        <xsl:apply-templates select="us-bibliographic-data-grant | us-bibliographic-data-application"/>
        <xsl:for-each select="abstract/p"><abstract><xsl:apply-templates/></abstract></xsl:for-each>
        <xsl:for-each select="claims/claim">
          <!-- As USPTO writes a claim, line ends keep its parts apart. Without them, spaces must. -->
          <claim>
            <xsl:choose>
              <xsl:when test="text()"><xsl:value-of select="."/></xsl:when>
              <xsl:otherwise><xsl:apply-templates/></xsl:otherwise>
            </xsl:choose>
          </claim>
        </xsl:for-each>
        <xsl:if test="$descriptions"><description><xsl:value-of select="description"/></description></xsl:if>
      </patent>
    </page>
  </xsl:template>

  <xsl:template match="claim-text | li | br | entry"><xsl:text> </xsl:text><xsl:apply-templates/></xsl:template>

  <xsl:template match="us-bibliographic-data-grant | us-bibliographic-data-application">
    <xsl:for-each select="publication-reference/document-id">
      <number><xsl:value-of select="concat(country, doc-number, kind)"/></number>
      <published><xsl:value-of select="date"/></published>
    </xsl:for-each>
    <title><xsl:value-of select="invention-title"/></title>
    <xsl:for-each select="application-reference/document-id">
      <application><xsl:value-of select="doc-number"/></application>
      <filed><xsl:value-of select="date"/></filed>
      <priority><xsl:value-of select="date"/></priority>
    </xsl:for-each>

    <xsl:for-each select="priority-claims/priority-claim">
      <priority-application><xsl:value-of select="p:number(country, doc-number)"/></priority-application>
      <priority><xsl:value-of select="date"/></priority>
    </xsl:for-each>
    <xsl:for-each select="us-related-documents/*/relation/parent-doc/document-id
                          | us-related-documents/us-divisional-reissue/us-relation/parent-doc/document-id
                          | us-related-documents/us-provisional-application/document-id
                          | pct-or-regional-filing-data/document-id">
      <priority-application><xsl:value-of select="doc-number"/></priority-application>
      <priority><xsl:value-of select="date"/></priority>
    </xsl:for-each>

    <!-- Until 2012 only inventors could apply, and they are listed as applicants. -->
    <xsl:variable name="applicants" select="parties/applicants/applicant | us-parties/us-applicants/us-applicant"/>
    <xsl:variable name="inventors" select="(parties | us-parties)/inventors/*"/>
    <xsl:for-each select="($inventors | $applicants[@app-type = 'applicant-inventor'])/addressbook">
      <inventor><xsl:call-template name="name"/></inventor>
    </xsl:for-each>
    <xsl:for-each select="assignees/assignee[not(addressbook)] | assignees/assignee/addressbook">
      <assignee><xsl:call-template name="name"/></assignee>
    </xsl:for-each>
    <xsl:if test="not(assignees/assignee)">
      <xsl:for-each select="$applicants[not(@app-type = 'applicant-inventor'
          or @applicant-authority-category = 'inventor'
                            or @applicant-authority-category = 'legal-representative')]/addressbook/orgname">
        <assignee><xsl:value-of select="."/></assignee>
      </xsl:for-each>
    </xsl:if>

    <!-- The field of search and the citations have codes too, under other parents. -->
    <xsl:for-each select="classifications-cpc//classification-cpc">
      <cpc><xsl:value-of select="concat(section, class, subclass, main-group, '/', subgroup)"/></cpc>
    </xsl:for-each>
    <xsl:for-each select="classifications-ipcr/classification-ipcr">
      <ipc><xsl:value-of select="concat(section, class, subclass, main-group, '/', subgroup)"/></ipc>
    </xsl:for-each>
    <xsl:apply-templates select="classification-ipc/*[contains(name(), '-classification')]" mode="ipc"/>

    <xsl:for-each select="(references-cited | us-references-cited)/*/patcit/document-id">
      <cited>
        <xsl:choose>
          <xsl:when test="country = 'US'">US<xsl:value-of select="translate(doc-number, '/', '')"/></xsl:when>
          <xsl:otherwise>
            <xsl:value-of select="concat(country[not(starts-with(../doc-number, .))], doc-number)"/>
          </xsl:otherwise>
        </xsl:choose>
        <xsl:value-of select="kind[. != '00']"/>
      </cited>
    </xsl:for-each>
  </xsl:template>

  <xsl:template name="name">
    <xsl:value-of select="concat(orgname, name, ' ', first-name, ' ', middle-name, ' ', last-name, ' ', suffix)"/>
  </xsl:template>
</xsl:stylesheet>
