<!-- Patent Public Search: one document as JSON. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
    xmlns:p="urn:patentsys"
    xmlns:str="http://exslt.org/strings"
    exclude-result-prefixes="p str">
  <xsl:import href="shared/uspto-json.xsl"/>

  <xsl:template match="/json[guid]">
    <page><xsl:apply-templates select="." mode="patent"/></page>
  </xsl:template>

  <xsl:template match="/json[error]" priority="1"><xsl:apply-templates select="." mode="error"/></xsl:template>

  <xsl:template mode="full-text" match="json">
    <abstract><xsl:value-of select="p:unescaped(p:html-text(abstractHtml))"/></abstract>
    <claims><xsl:value-of select="p:unescaped(p:html-text(claimsHtml))"/></claims>
    <xsl:if test="$descriptions">
      <description><xsl:value-of select="p:html-text(concat(backgroundTextHtml, '&#10;', briefHtml))"/></description>
      <description><xsl:value-of select="p:html-text(descriptionHtml)"/></description>
    </xsl:if>

    <xsl:for-each select="curIntlPatentClassificationPrimary | curIntlPatentClassificationSecondary
                          | issuedIpcClassificationFull[not(contains(../guid, '-D'))]">
      <ipc><xsl:value-of select="substring-before(concat(p:html-text(.), ' '), ' ')"/></ipc>
    </xsl:for-each>

    <!-- Offices and numbers are parallel lists. -->
    <xsl:for-each select="foreignRefPatentNumber">
      <xsl:variable name="at" select="position()"/>
      <cited><xsl:value-of select="p:number(../foreignRefCountryCode[$at], .)"/></cited>
    </xsl:for-each>
    <xsl:for-each select="priorityClaimsDocNumber">
      <xsl:variable name="at" select="position()"/>
      <priority-application><xsl:value-of select="p:number(../priorityClaimsCountry[$at], .)"/></priority-application>
    </xsl:for-each>

    <xsl:variable name="related">
      <xsl:call-template name="related-filings">
        <xsl:with-param name="text" select="p:html-text(str:concat(continuityData))"/>
      </xsl:call-template>
    </xsl:variable>
    <xsl:copy-of select="$related"/>
    <!-- Before 2005 the relations are told in prose, and only this list has the numbers. -->
    <xsl:for-each select="relatedApplNumber[not(string($related))]">
      <xsl:variable name="at" select="position()"/>
      <priority-application>
        <xsl:value-of select="p:us-parent(., substring(../relatedApplFilingDate[$at], 1, 4), contains(../guid, '-D'))"/>
      </priority-application>
    </xsl:for-each>
    <priority-application><xsl:value-of select="pctFilingNumber"/></priority-application>
  </xsl:template>
</xsl:stylesheet>
