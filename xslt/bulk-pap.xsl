<!-- USPTO's weekly applications of 2001 to 2004, versions 1.5 and 1.6. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
    xmlns:p="urn:patentsys"
    exclude-result-prefixes="p">
  <xsl:import href="shared/uspto.xsl"/>

  <xsl:template match="/patent-application-publication">
    <page>
      <patent>
        <xsl:apply-templates select="subdoc-bibliographic-information"/>
        <xsl:for-each select="subdoc-abstract/paragraph"><abstract><xsl:apply-templates/></abstract></xsl:for-each>
        <xsl:for-each select="subdoc-claims//claim"><claim><xsl:apply-templates/></claim></xsl:for-each>
        <xsl:if test="$descriptions"><description><xsl:value-of select="subdoc-description"/></description></xsl:if>
      </patent>
    </page>
  </xsl:template>

  <xsl:template match="claim-text | entry"><xsl:text> </xsl:text><xsl:apply-templates/></xsl:template>

  <xsl:template match="subdoc-bibliographic-information">
    <number><xsl:value-of select="concat(document-id/doc-number, document-id/kind-code)"/></number>
    <published><xsl:value-of select="document-id/document-date"/></published>
    <title><xsl:value-of select="technical-information/title-of-invention"/></title>
    <application><xsl:value-of select="domestic-filing-data/application-number/doc-number"/></application>
    <filed><xsl:value-of select="domestic-filing-data/filing-date"/></filed>
    <priority><xsl:value-of select="domestic-filing-data/filing-date"/></priority>

    <xsl:for-each select="foreign-priority-data">
      <priority-application>
        <xsl:value-of select="p:number(country-code, priority-application-number/doc-number)"/>
      </priority-application>
      <priority><xsl:value-of select="filing-date"/></priority>
    </xsl:for-each>
    <xsl:for-each select="continuity-data//parent/document-id
        | continuity-data/non-provisional-of-provisional/document-id
                          | international-conventions/pct-application/document-id">
      <priority-application><xsl:value-of select="doc-number"/></priority-application>
      <priority><xsl:value-of select="document-date"/></priority>
    </xsl:for-each>

    <xsl:for-each select="inventors/*/name"><inventor><xsl:call-template name="name"/></inventor></xsl:for-each>
    <xsl:for-each select="assignee/organization-name"><assignee><xsl:value-of select="."/></assignee></xsl:for-each>
    <xsl:for-each select="assignee[not(normalize-space(organization-name))]/name">
      <assignee><xsl:call-template name="name"/></assignee>
    </xsl:for-each>
    <xsl:apply-templates select="technical-information/classification-ipc/*/ipc" mode="ipc"/>
  </xsl:template>

  <xsl:template name="name">
    <xsl:value-of select="concat(given-name, ' ', middle-name, ' ', family-name, ' ', name-suffix)"/>
  </xsl:template>
</xsl:stylesheet>
