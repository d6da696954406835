<!-- Patent Public Search's JSON, in which a whole document is a list row with more members. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
    xmlns:p="urn:patentsys"
    xmlns:str="http://exslt.org/strings"
    exclude-result-prefixes="p str">
  <xsl:import href="uspto.xsl"/>

  <xsl:template match="/html">
    <blocked><xsl:value-of select="normalize-space(concat(head/title, ' ', body))"/></blocked>
  </xsl:template>

  <!-- A bad query is answered with 200, an error and a count of zero. -->
  <xsl:template mode="error" match="json">
    <page><error><xsl:value-of select="(error/errorMessage | error[not(errorMessage)] | message)[1]"/></error></page>
  </xsl:template>

  <xsl:template mode="patent" match="*">
    <patent>
      <number><xsl:value-of select="guid"/></number>
      <title><xsl:value-of select="p:html-text(inventionTitle)"/></title>
      <published><xsl:value-of select="datePublished"/></published>
      <filed><xsl:value-of select="applicationFilingDate"/></filed>
      <application><xsl:value-of select="p:us-application(applicationNumber)"/></application>
      <xsl:for-each select="applicationFilingDate | priorityClaimsDate | relatedApplFilingDate | pctFilingDate">
        <priority><xsl:value-of select="."/></priority>
      </xsl:for-each>
      <xsl:apply-templates select="familyIdentifierCur" mode="family"/>

      <xsl:for-each select="assigneeName">
        <assignee><xsl:value-of select="p:person(p:html-text(.))"/></assignee>
      </xsl:for-each>
      <xsl:if test="not(assigneeName)">
        <!-- Only a person's name has a semicolon, and a person who applies is the inventor. -->
        <xsl:for-each select="applicantName[not(contains(p:html-text(.), ';'))]">
          <assignee><xsl:value-of select="p:html-text(.)"/></assignee>
        </xsl:for-each>
      </xsl:if>
      <xsl:for-each select="inventorsName | inventorsShort[not(../inventorsName)]">
        <inventor>
          <xsl:value-of select="p:person(p:html-text(substring-before(concat(., ' et al.'), ' et al.')))"/>
        </inventor>
      </xsl:for-each>

      <xsl:for-each select="str:tokenize(concat(cpcInventiveFlattened, ';', cpcAdditionalFlattened), ';')">
        <cpc><xsl:value-of select="."/></cpc>
      </xsl:for-each>
      <xsl:for-each select="str:tokenize(string(ipcCodeFlattened), ';')">
        <ipc><xsl:value-of select="."/></ipc>
      </xsl:for-each>
      <xsl:for-each select="urpn"><cited><xsl:value-of select="p:html-text(.)"/></cited></xsl:for-each>
      <xsl:apply-templates select="." mode="full-text"/>
    </patent>
  </xsl:template>

  <xsl:template mode="full-text" match="*"/>
</xsl:stylesheet>
